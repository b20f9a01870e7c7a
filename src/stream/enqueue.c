#include "stream/enqueue.h"

#include <stdlib.h>

#include "base/memory.h"
#include "stream/pairing.h"

struct enqueued {
    struct request request;
    struct leg leg;
    struct net_op op; /* receives the letter */
    struct letter letter;
    bool waits_in_stream;
    bool delivered;
};

static struct enqueued *enqueued_of(const struct request *request)
{
    return CONTAINER_OF(request, struct enqueued, request);
}

static struct request *new_request(const struct request_ops *ops, const struct leg *leg)
{
    struct enqueued *enqueued = memory_alloc(1, sizeof *enqueued);
    *enqueued = (struct enqueued){{ops, comm_retain(leg->route.comm), .peer = PRESENCE_NOBODY},
                                  .leg = *leg};
    enqueued->leg.route.channel = CHANNEL_STREAM;
    datatype_retain(leg->buffer.type);
    return &enqueued->request;
}

static void destroy(struct request *request)
{
    datatype_release(enqueued_of(request)->leg.buffer.type);
    comm_release(request->comm);
    free(enqueued_of(request));
}

static bool is_complete(const struct request *request)
{
    return enqueued_of(request)->op.state != NET_PENDING;
}

static int start_send(struct request *request)
{
    const struct leg *leg = &enqueued_of(request)->leg;
    struct enqueuing call;
    message_skip(&enqueued_of(request)->op);
    int error = pairing_check_buffer(&leg->buffer);
    if (error || leg->route.peer == MPI_PROC_NULL)
        return error;
    error = enqueuing_begin(&call, request->comm);
    return error ? error
                 : enqueuing_end(&call, pairing_send(&call, &leg->buffer, &leg->route), false);
}

static int start_receive(struct request *request)
{
    struct enqueued *receive = enqueued_of(request);
    int error = pairing_check_buffer(&receive->leg.buffer);
    receive->op.buffer = buffer_of_bytes(&receive->letter, sizeof receive->letter);
    if (!error)
        message_receive(&receive->op, &receive->leg.route);
    return error;
}

/* A message that does not fit is still taken out, so that the sender's graph can go on. */
static int deliver(struct enqueuing *call, const struct enqueued *receive, int source)
{
    const struct buffer *buffer = &receive->leg.buffer;
    struct port port;
    int error = pairing_open(call, &receive->letter, source, &port);
    if (error)
        return error;
    struct net_envelope message = {receive->op.arrived.tag, port.size};
    bool fits = message.size <= buffer_size(buffer);
    port.size = fits ? message.size : 0;
    error = port_enqueue_pass(&call->scope, &port, PORT_EMPTYING, buffer, call->stream->cuda);
    return error || fits ? error : message_truncated(message, buffer);
}

/* A send is in the stream already, so only waiting for that on the host is left. */
static int finish(struct request *request, bool receives)
{
    struct enqueued *enqueued = enqueued_of(request);
    receives &= !enqueued->delivered && enqueued->leg.route.peer != MPI_PROC_NULL;
    if (!receives && enqueued->waits_in_stream)
        return MPI_SUCCESS;
    struct enqueuing call;
    int error = enqueuing_begin(&call, request->comm);
    if (error)
        return error;
    if (receives)
        error = deliver(&call, enqueued, match_source(enqueued->op.arrived.tag));
    enqueued->delivered = true;
    if (!error && call.graph && !enqueued->waits_in_stream)
        error = error_set(MPI_ERR_REQUEST,
                          "the host cannot wait for a captured operation; use MPIX_Wait_enqueue");
    return enqueuing_end(&call, error, !enqueued->waits_in_stream);
}

static int send_result(struct request *request, MPI_Status *status)
{
    status_fill_empty(status);
    return finish(request, false);
}

static int receive_result(struct request *request, MPI_Status *status)
{
    const struct enqueued *receive = enqueued_of(request);
    message_fill_status((struct net_envelope){receive->op.arrived.tag, receive->letter.port.size},
                        status);
    return finish(request, true);
}

struct request *enqueue_send_request(const struct leg *send)
{
    static const struct request_ops ops = {start_send, is_complete, send_result, NULL, destroy};
    return new_request(&ops, send);
}

struct request *enqueue_receive_request(const struct leg *receive)
{
    static const struct request_ops ops = {start_receive, is_complete, receive_result, NULL,
                                           destroy};
    return new_request(&ops, receive);
}

bool enqueue_wait_in_stream(struct request *request)
{
    bool is_ours = request->ops->destroy == destroy;
    if (is_ours)
        enqueued_of(request)->waits_in_stream = true;
    return is_ours;
}

bool enqueue_is_receive(const struct request *request)
{
    return request->ops->start == start_receive;
}
