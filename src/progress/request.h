/* Requests: what all nonblocking and persistent operations have in common. */
#pragma once

#include <mpi.h>

#include "base/handle.h"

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

static inline int request_start(struct request *request)
{
    int error = request->ops->start(request);
    request->active = !error;
    return error;
}

/* request_issue(), for a caller that knows `ops->start`, and so lets it be inlined. */
static ALWAYS_INLINE int request_issue_by(int (*start)(struct request *request),
                                          struct request *request, bool persistent,
                                          MPI_Request *handle)
{
    request->persistent = persistent;
    request->active = request->generalized = false;
    int error = persistent ? MPI_SUCCESS : start(request);
    if (unlikely(error)) {
        request->ops->destroy(request);
        return error;
    }
    request->active = !persistent;
    *handle = request->handle = handle_open(HANDLE_REQUEST, request);
    return MPI_SUCCESS;
}

/* Gives the user a new request, started unless persistent. If it cannot start, it is destroyed. */
static inline int request_issue(struct request *request, bool persistent, MPI_Request *handle)
{
    return request_issue_by(request->ops->start, request, persistent, handle);
}

void request_wait_for_pending(const struct request *request);

static inline void request_wait(const struct request *request)
{
    if (!request_is_complete(request))
        request_wait_for_pending(request);
}

/* The blocking form of any operation: starts a new request, waits for it, and destroys it. */
int request_run(struct request *request, MPI_Status *status);

void request_abandon_active(struct request *request);

/* An active operation carries on, and is destroyed when it is complete. */
static inline void request_abandon(struct request *request)
{
    if (request->active)
        request_abandon_active(request);
    else
        request->ops->destroy(request);
}

/* The same for one that has a handle. */
static inline void request_free(struct request *request)
{
    handle_close(request->handle);
    request_abandon(request);
}

/* At Finalize, when all that could be matched has been: ends what the user freed while active. */
void requests_close(void);
