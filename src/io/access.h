/* Reads and writes, by one rank or by all. */
#pragma once

#include "io/file.h"
#include "io/payload.h"

struct file_access {
    struct file *file;
    struct payload payload;
    struct range positions; /* that are still to go */
};

/* Does all of it now, on this rank alone. */
int access_run(struct file_access *access);

/*
 * These make requests for request_issue() or request_run(). The first does its work as it starts.
 * The second fails on every rank if `error` is set on any, and with `blocks` waits as it starts.
 */
struct request *access_request(const struct file_access *access);
struct request *access_collective_request(const struct file_access *access, int error, bool blocks);
