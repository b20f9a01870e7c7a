/* Requests: what all nonblocking and persistent operations have in common. */
#pragma once

#include <stdbool.h>

#include <mpi.h>

struct request;

struct request_ops {
    int (*start)(struct request *request);
    /* Makes no progress. */
    bool (*is_complete)(const struct request *request);
    /* Of a complete request: fills `status`, which may be NULL, and returns its error. */
    int (*result)(struct request *request, MPI_Status *status);
    /* NULL if the operation cannot be cancelled. */
    void (*cancel)(struct request *request);
    void (*destroy)(struct request *request);
};

struct request {
    const struct request_ops *ops;
    struct comm *comm; /* whose error handler applies; NULL for the default */
    MPI_Request handle;
    int peer; /* as in struct wait */
    bool persistent;
    bool active;
    bool generalized; /* see generalized.h */
    struct request *next;
};

static inline bool request_is_complete(const struct request *request)
{
    return request->ops->is_complete(request);
}

/* The `result` of an operation that cannot fail, and has nothing to report. */
int request_empty_result(struct request *request, MPI_Status *status);

int request_start(struct request *request);

/* Hands a new request to the user, started unless persistent. If it cannot start, it is destroyed.
 */
int request_issue(struct request *request, bool persistent, MPI_Request *handle);

void request_wait(const struct request *request);

/* The blocking form of any operation: starts a new request, waits for it, and destroys it. */
int request_run(struct request *request, MPI_Status *status);

/* An active operation carries on, and is destroyed when it is complete. The first closes its
 * handle. */
void request_free(struct request *request);
void request_abandon(struct request *request);

/* At Finalize, when all that could be matched has been: ends what the user freed while active. */
void requests_close(void);
