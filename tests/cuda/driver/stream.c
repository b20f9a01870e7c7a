/* Streams and events. */
#include "driver.h"

#define LEGACY_STREAM ((cuda_stream)1)
#define PER_THREAD_STREAM ((cuda_stream)2)

cuda_stream streams;

static cuda_stream stream_new(cuda_context context, bool blocking)
{
    return streams = NEW(struct CUstream_st, streams, new_id(), context, blocking,
                         .queue = queue_open(context));
}

static cuda_stream *link_to(cuda_stream stream)
{
    cuda_stream *link = &streams;
    while (*link && *link != stream)
        link = &(*link)->next;
    return link;
}

static bool take_turns(cuda_stream a, cuda_stream b)
{
    cuda_stream legacy = a->context->legacy_stream;
    return a->context == b->context && (a == legacy ? b->blocking : a->blocking && b == legacy);
}

static cuda_stream default_stream(bool per_thread)
{
    static PER_THREAD cuda_stream own;
    cuda_context context = current_context();
    cuda_stream *place = per_thread ? &own : &context->legacy_stream;
    if (!*place || (*place)->context != context)
        *place = stream_new(context, per_thread);
    return *place;
}

cuda_result stream_resolve(cuda_stream *stream)
{
    if (!*stream || *stream == LEGACY_STREAM || *stream == PER_THREAD_STREAM) {
        REQUIRE(current_context(), CUDA_ERROR_INVALID_CONTEXT);
        *stream = default_stream(*stream == PER_THREAD_STREAM);
    }
    return *link_to(*stream) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

static cuda_result await_turn(cuda_stream stream)
{
    for (cuda_stream other = streams; other; other = other->next) {
        if (!take_turns(stream, other))
            continue;
        REQUIRE(!other->capture, capture_spoil(other, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT));
        if (!mark_is_reached(other->last))
            stream->last = queue_add(stream->queue, work_awaiting(other->last));
    }
    return CUDA_SUCCESS;
}

cuda_result stream_submit(cuda_stream stream, struct work work)
{
    work.context = stream->context;
    if (stream->capture)
        return capture_work(stream, work);
    TRY(await_turn(stream));
    stream->last = queue_add(stream->queue, work);
    return CUDA_SUCCESS;
}

cuda_result cuStreamCreate(cuda_stream *stream, unsigned flags)
{
    ENTER_CONTEXT();
    *stream = stream_new(current_context(), flags != CU_STREAM_NON_BLOCKING);
    return CUDA_SUCCESS;
}

cuda_result cuStreamDestroy(cuda_stream stream)
{
    ENTER();
    cuda_stream *link = link_to(stream);
    REQUIRE(*link, CUDA_ERROR_INVALID_HANDLE);
    *link = stream->next;
    queue_close(stream->queue);
    free(stream);
    return CUDA_SUCCESS;
}

cuda_result cuStreamGetCtx(cuda_stream stream, cuda_context *context)
{
    ENTER_STREAM(stream);
    *context = stream->context;
    return CUDA_SUCCESS;
}

static cuda_result refuse_if_capturing(cuda_stream stream)
{
    return stream->capture ? capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED)
                           : CUDA_SUCCESS;
}

cuda_result cuStreamGetId(cuda_stream stream, unsigned long long *id)
{
    ENTER_STREAM(stream);
    TRY(refuse_if_capturing(stream));
    *id = stream->id;
    return CUDA_SUCCESS;
}

static cuda_result observe(struct mark mark, bool wait)
{
    TRY(capture_permit_unsafe_call());
    if (wait)
        mark_await(mark);
    return mark_is_reached(mark) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

static cuda_result observe_stream(cuda_stream stream, bool wait)
{
    ENTER_STREAM(stream);
    TRY(refuse_if_capturing(stream));
    if (!stream->blocking)
        TRY(await_turn(stream));
    return observe(stream->last, wait);
}

cuda_result cuStreamQuery(cuda_stream stream)
{
    return observe_stream(stream, false);
}

cuda_result cuStreamSynchronize(cuda_stream stream)
{
    return observe_stream(stream, true);
}

cuda_result cuEventCreate(cuda_event *event, unsigned)
{
    ENTER_CONTEXT();
    *event = NEW(struct CUevent_st, .context = current_context());
    return CUDA_SUCCESS;
}

cuda_result cuEventDestroy(cuda_event event)
{
    REQUIRE(event, CUDA_ERROR_INVALID_HANDLE);
    free(event);
    return CUDA_SUCCESS;
}

cuda_result cuEventRecord(cuda_event event, cuda_stream stream)
{
    ENTER_STREAM(stream);
    REQUIRE(event && event->context == stream->context, CUDA_ERROR_INVALID_HANDLE);
    if (stream->capture)
        return capture_record(stream, event);
    TRY(stream_submit(stream, work_awaiting((struct mark){0})));
    *event = (struct CUevent_st){event->context, .mark = stream->last};
    return CUDA_SUCCESS;
}

cuda_result cuStreamWaitEvent(cuda_stream stream, cuda_event event, unsigned flags)
{
    ENTER_STREAM(stream);
    REQUIRE(event, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(flags == 0, CUDA_ERROR_NOT_SUPPORTED);
    if (stream->capture || event->capture_id)
        return capture_wait(stream, event);
    return stream_submit(stream, work_awaiting(event->mark));
}

static cuda_result observe_event(cuda_event event, bool wait)
{
    ENTER();
    REQUIRE(event, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(!event->capture_id, CUDA_ERROR_CAPTURED_EVENT);
    return observe(event->mark, wait);
}

cuda_result cuEventQuery(cuda_event event)
{
    return observe_event(event, false);
}

cuda_result cuEventSynchronize(cuda_event event)
{
    return observe_event(event, true);
}
