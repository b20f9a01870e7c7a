/* A request that adds to what another does. It takes that one over before it has started. */
#pragma once

#include "base/compiler.h"
#include "progress/request.h"

struct wrapper {
    struct request request;
    struct request *inner;
};

/* The first are for an inner request that cannot be cancelled, and the second for one that can. */
#define WRAPPER_OPS(start, is_complete, result, destroy)        \
    {                                                           \
        {start, is_complete, result, NULL, destroy},            \
        {                                                       \
            start, is_complete, result, wrapper_cancel, destroy \
        }                                                       \
    }

static inline struct wrapper wrapper_around(struct request *inner, const struct request_ops ops[2])
{
    return (struct wrapper){{.ops = &ops[inner->ops->cancel != NULL], .comm = inner->comm}, inner};
}

static inline struct request *wrapper_inner(const struct request *request)
{
    return CONTAINER_OF(request, struct wrapper, request)->inner;
}

static inline int wrapper_start(struct request *request)
{
    struct request *inner = wrapper_inner(request);
    int error = inner->ops->start(inner);
    request->peer = inner->peer;
    return error;
}

/* Also passes on whom it waits for, which in a collective changes with every round. */
static inline bool wrapper_is_complete(const struct request *request)
{
    const struct request *inner = wrapper_inner(request);
    bool is_complete = request_is_complete(inner);
    CONTAINER_OF(request, struct wrapper, request)->request.peer = inner->peer;
    return is_complete;
}

static inline void wrapper_cancel(struct request *request)
{
    wrapper_inner(request)->ops->cancel(wrapper_inner(request));
}
