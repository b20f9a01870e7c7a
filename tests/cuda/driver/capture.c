/* Stream capture, and what it forbids. */
#include "driver.h"

static struct capture {
    struct capture *next;
    unsigned long long id;
    unsigned mode;
    pthread_t thread;
    cuda_stream origin;
    cuda_graph graph;
    bool spoiled;
} *captures;

static PER_THREAD unsigned thread_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

cuda_result cuThreadExchangeStreamCaptureMode(unsigned *mode)
{
    REQUIRE(*mode <= CU_STREAM_CAPTURE_MODE_RELAXED, CUDA_ERROR_INVALID_VALUE);
    unsigned previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return CUDA_SUCCESS;
}

static bool is_this_threads(const struct capture *capture)
{
    return pthread_equal(capture->thread, pthread_self());
}

static bool restricts_this_thread(const struct capture *capture)
{
    unsigned laxer = MAX(thread_mode, capture->mode);
    return laxer == CU_STREAM_CAPTURE_MODE_GLOBAL ||
           (laxer == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL && is_this_threads(capture));
}

cuda_result capture_permit_unsafe_call(void)
{
    cuda_result result = CUDA_SUCCESS;
    for (struct capture *capture = captures; capture; capture = capture->next) {
        if (restricts_this_thread(capture)) {
            capture->spoiled = true;
            result = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
        }
    }
    return result;
}

cuda_result capture_spoil(cuda_stream stream, cuda_result error)
{
    stream->capture->spoiled = true;
    return error;
}

cuda_result capture_work(cuda_stream stream, struct work work)
{
    REQUIRE(!stream->capture->spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    stream->last_node = graph_add(stream->capture->graph, work, stream->last_node, NO_NODE);
    return CUDA_SUCCESS;
}

cuda_result capture_record(cuda_stream stream, cuda_event event)
{
    REQUIRE(!stream->capture->spoiled, CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    event->capture_id = stream->capture->id;
    event->node = stream->last_node;
    return CUDA_SUCCESS;
}

static bool is_legacy(cuda_stream stream)
{
    return stream == stream->context->legacy_stream;
}

cuda_result capture_wait(cuda_stream stream, cuda_event event)
{
    if (!event->capture_id)
        return event->mark.queue ? capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_ISOLATION)
                                 : CUDA_SUCCESS;
    struct capture *capture = captures;
    while (capture && capture->id != event->capture_id)
        capture = capture->next;
    REQUIRE(capture, CUDA_ERROR_CAPTURED_EVENT);
    REQUIRE(!is_legacy(stream), CUDA_ERROR_STREAM_CAPTURE_IMPLICIT);
    if (!stream->capture) {
        stream->capture = capture;
        stream->last_node = NO_NODE;
    }
    REQUIRE(stream->capture == capture, capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_MERGE));
    stream->last_node = graph_add(capture->graph, (struct work){0}, stream->last_node, event->node);
    return CUDA_SUCCESS;
}

cuda_result cuStreamBeginCapture(cuda_stream stream, unsigned mode)
{
    ENTER_STREAM(stream);
    REQUIRE(!is_legacy(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    REQUIRE(!stream->capture, CUDA_ERROR_ILLEGAL_STATE);
    stream->capture = captures =
        NEW(struct capture, captures, new_id(), mode, pthread_self(), stream, .graph = graph_new());
    stream->last_node = NO_NODE;
    return CUDA_SUCCESS;
}

static void end_capture(struct capture *capture)
{
    for (cuda_stream stream = streams; stream; stream = stream->next)
        if (stream->capture == capture)
            stream->capture = NULL;
    struct capture **link = &captures;
    while (*link != capture)
        link = &(*link)->next;
    *link = capture->next;
    free(capture);
}

cuda_result cuStreamEndCapture(cuda_stream stream, cuda_graph *graph)
{
    ENTER_STREAM(stream);
    struct capture *capture = stream->capture;
    REQUIRE(capture, CUDA_ERROR_ILLEGAL_STATE);
    REQUIRE(capture->origin == stream, capture_spoil(stream, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED));
    REQUIRE(capture->mode == CU_STREAM_CAPTURE_MODE_RELAXED || is_this_threads(capture),
            CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD);

    cuda_result result = CUDA_SUCCESS;
    if (capture->spoiled)
        result = CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    else if (!graph_ends_in(capture->graph, stream->last_node))
        result = CUDA_ERROR_STREAM_CAPTURE_UNJOINED;
    *graph = result ? NULL : capture->graph;
    if (result)
        graph_release(capture->graph);
    end_capture(capture);
    return result;
}

cuda_result cuStreamGetCaptureInfo(cuda_stream stream, unsigned *status, uint64_t *id,
                                   cuda_graph *graph, const cuda_graph_node **dependencies,
                                   size_t *dependency_count)
{
    ENTER_STREAM(stream);
    REQUIRE(!dependencies && !dependency_count, CUDA_ERROR_NOT_SUPPORTED);
    const struct capture *capture = stream->capture;
    *status = !capture           ? CU_STREAM_CAPTURE_STATUS_NONE
              : capture->spoiled ? CU_STREAM_CAPTURE_STATUS_INVALIDATED
                                 : CU_STREAM_CAPTURE_STATUS_ACTIVE;
    if (capture && id)
        *id = capture->id;
    if (capture && graph)
        *graph = capture->graph;
    return CUDA_SUCCESS;
}
