/* Puts, gets and accumulates. Every call, in every form, is described by one struct access. */
#pragma once

#include "progress/request.h"
#include "rma/action.h"
#include "rma/window.h"

struct access {
    struct win *window;
    int rank; /* may be MPI_PROC_NULL */
    struct action action;
    struct buffer operand, result; /* empty if the action has no use for them */
    int64_t displacement;
    struct buffer target; /* only its count and type */
};

/* Checks the epoch and the range, and starts the access. `request` is NULL if none is wanted. */
int access_start(const struct access *access, MPI_Request *request);
