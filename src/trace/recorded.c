#include "trace/recorded.h"

#include <stdlib.h>

#include "base/memory.h"
#include "progress/wrapper.h"
#include "trace/recorder.h"

struct recorded {
    struct wrapper wrapper;
    struct cargo *cargo; /* of a collective */
    struct route out;    /* its `comm` is NULL unless the request sends */
    int64_t bytes_out;
    bool receives, may_fail;
    struct posting posting; /* until the arrival is recorded */
};

static struct recorded *recorded_of(const struct request *request)
{
    return CONTAINER_OF(request, struct recorded, wrapper.request);
}

static int start(struct request *request)
{
    struct recorded *recorded = recorded_of(request);
    /* First, since its receiver may end the job at once; but a buffered send may fail. */
    if (recorded->out.comm && !recorded->may_fail)
        traffic_send(&recorded->out, recorded->bytes_out);
    int error = wrapper_start(request);
    if (error)
        return error;
    if (recorded->cargo)
        traffic_collective(recorded->cargo);
    if (recorded->out.comm && recorded->may_fail)
        traffic_send(&recorded->out, recorded->bytes_out);
    if (recorded->receives)
        recorded->posting = traffic_post();
    return MPI_SUCCESS;
}

static bool is_complete(const struct request *request)
{
    const struct request *inner = wrapper_inner(request);
    if (wrapper_is_complete(request))
        return true;
    struct pending_leg leg;
    if (recorder.has_timeline && p2p_pending_leg(inner, &leg))
        traffic_await(&leg.route, leg.kind == LEG_RECEIVE);
    return false;
}

static int result(struct request *request, MPI_Status *status)
{
    struct recorded *recorded = recorded_of(request);
    MPI_Status own;
    status = status ? status : &own;
    int error = recorded->wrapper.inner->ops->result(recorded->wrapper.inner, status);
    traffic_receive(recorded->posting, request->comm, status);
    recorded->posting.order = 0;
    return error;
}

static void destroy(struct request *request)
{
    struct recorded *recorded = recorded_of(request);
    /* A receive that was freed still takes a message, which no later one must be paired with. */
    if (recorded->posting.order && request_is_complete(recorded->wrapper.inner))
        result(request, NULL);
    recorded->wrapper.inner->ops->destroy(recorded->wrapper.inner);
    free(recorded->cargo);
    free(recorded);
}

static struct recorded *wrap(struct request *inner)
{
    static const struct request_ops ops[] = WRAPPER_OPS(start, is_complete, result, destroy);
    struct recorded *recorded = memory_alloc(1, sizeof *recorded);
    *recorded = (struct recorded){.wrapper = wrapper_around(inner, ops)};
    return recorded;
}

struct request *recorded_transfer(struct request *inner, const struct leg *send, bool receives)
{
    if (!recorder.journal)
        return inner;
    struct recorded *recorded = wrap(inner);
    recorded->receives = receives;
    if (send) {
        recorded->out = send->route;
        recorded->may_fail = p2p_is_buffered_send(inner);
        recorded->bytes_out = buffer_size(&send->buffer);
    }
    return &recorded->wrapper.request;
}

struct request *recorded_collective(struct request *inner, const struct collective *call)
{
    if (!recorder.journal)
        return inner;
    struct recorded *recorded = wrap(inner);
    recorded->cargo = traffic_describe(call);
    return &recorded->wrapper.request;
}

struct request *recorded_unwrap(const struct request *request)
{
    return request->ops->start == start ? wrapper_inner(request) : (struct request *)request;
}
