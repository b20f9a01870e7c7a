/*
 * An access as a request: a chain of stages, each of which may start some communication and name
 * the stage that follows it. A schedule alone would not do, since later messages depend on earlier
 * ones.
 */
#pragma once

#include "coll/schedule.h"
#include "coll/verdict.h"
#include "io/access.h"
#include "progress/progress.h"

struct operation;
typedef void operation_stage(struct operation *operation);

struct operation {
    struct request request;
    struct task task;
    struct file_access access; /* whose file may be gone once the last stage has run */
    struct verdict verdict;
    struct party party; /* one tag serves all stages, since messages do not overtake */
    bool blocks;        /* stages wait for their communication, and so may use the board */
    struct request *awaited;
    operation_stage *next; /* NULL when complete */
};

/* The start of `size` zeroed bytes, which the request frees. */
struct operation *operation_new(size_t size, const struct file_access *access,
                                operation_stage *first);

/* A stage that calls neither of these, and sets no `next`, is the last. */
void operation_await(struct operation *operation, struct schedule *schedule, operation_stage *next);
void operation_await_collective(struct operation *operation, struct collective collective,
                                operation_stage *next);

/* Does the access with no other rank's help. */
operation_stage operation_run_alone;

/* Gives all ranks the same verdict, and ends. */
operation_stage operation_conclude;
