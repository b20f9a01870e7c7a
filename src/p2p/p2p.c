#include "p2p/p2p.h"

#include <stdlib.h>

#include "base/pool.h"

struct transfer {
    struct request request;
    struct net_op op;
    struct route route;
    union {
        enum send_mode mode;
        struct net_message *matched;
        struct transfer *send; /* the other half of a send-receive */
    };
    void *copy; /* memory of its own, such as for data that the receive is about to overwrite */
};

static struct pool transfers;

static struct transfer *transfer_of(const struct request *request)
{
    return CONTAINER_OF(request, struct transfer, request);
}

static inline struct transfer *new_transfer(const struct request_ops *ops, const struct leg *leg)
{
    struct transfer *transfer = pool_take(&transfers, sizeof *transfer);
    transfer->request.ops = ops;
    transfer->request.handle = NULL;
    transfer->request.comm = comm_retain(leg->route.comm);
    transfer->op.buffer = leg->buffer;
    datatype_retain(leg->buffer.type);
    transfer->request.peer = message_local_peer(&leg->route);
    transfer->route = leg->route;
    transfer->copy = NULL;
    return transfer;
}

static void destroy(struct request *request)
{
    struct transfer *transfer = transfer_of(request);
    if (unlikely(transfer->copy))
        free(transfer->copy);
    datatype_release(transfer->op.buffer.type);
    comm_release(request->comm);
    pool_give_back(&transfers, transfer);
}

void p2p_close(void)
{
    brake_close();
    pool_empty(&transfers);
}

static bool is_complete(const struct request *request)
{
    return transfer_of(request)->op.state != NET_PENDING;
}

static void cancel(struct request *request)
{
    net_cancel(&transfer_of(request)->op);
}

static inline int start_send(struct request *request)
{
    struct transfer *send = transfer_of(request);
    return p2p_start_send(&send->op, &send->route, send->mode);
}

struct request *p2p_send_request(const struct leg *send, enum send_mode mode)
{
    static const struct request_ops ops = {start_send, is_complete, request_empty_result, cancel,
                                           destroy};
    struct transfer *transfer = new_transfer(&ops, send);
    transfer->mode = mode;
    return &transfer->request;
}

FLATTENED int p2p_issue_send(const struct leg *send, enum send_mode mode, bool persistent,
                             MPI_Request *handle)
{
    return request_issue_by(start_send, p2p_send_request(send, mode), persistent, handle);
}

static inline int start_receive(struct request *request)
{
    struct transfer *receive = transfer_of(request);
    message_receive(&receive->op, &receive->route);
    return MPI_SUCCESS;
}

static int receive_result(struct request *request, MPI_Status *status)
{
    return message_result(&transfer_of(request)->op, status);
}

struct request *p2p_receive_request(const struct leg *receive)
{
    static const struct request_ops ops = {start_receive, is_complete, receive_result, cancel,
                                           destroy};
    return &new_transfer(&ops, receive)->request;
}

FLATTENED int p2p_issue_receive(const struct leg *receive, bool persistent, MPI_Request *handle)
{
    return request_issue_by(start_receive, p2p_receive_request(receive), persistent, handle);
}

struct request *p2p_receive_int_request(const struct route *route, const int **value)
{
    int *place = memory_zeroed(1, sizeof *place);
    struct request *request =
        p2p_receive_request(&(struct leg){buffer_of_bytes(place, sizeof *place), *route});
    *value = transfer_of(request)->copy = place;
    return request;
}

static int start_matched(struct request *request)
{
    struct transfer *receive = transfer_of(request);
    if (receive->matched && receive->route.channel == CHANNEL_CHECKED)
        net_receive_noted(&receive->op, 0, 0, receive->matched);
    else if (receive->matched)
        net_receive_message(&receive->op, receive->matched);
    else
        message_skip(&receive->op);
    return MPI_SUCCESS;
}

struct request *p2p_matched_request(const struct buffer *buffer, MPI_Message message)
{
    static const struct request_ops ops = {start_matched, is_complete, receive_result, cancel,
                                           destroy};
    struct matched matched = message_claim(message);
    struct transfer *transfer = new_transfer(
        &ops, &(struct leg){*buffer, {matched.comm, matched.channel, MPI_ANY_SOURCE, MPI_ANY_TAG}});
    transfer->matched = matched.message;
    comm_release(matched.comm);
    return &transfer->request;
}

int p2p_send_receive(const struct leg *send, const struct leg *receive, MPI_Status *status)
{
    struct net_op out;
    struct net_op in;
    out.buffer = send->buffer;
    in.buffer = receive->buffer;
    /* A small message travels while the receive is posted. A large one gains from an invitation. */
    bool is_small = buffer_size(&out.buffer) <= NET_MIN_EAGER;
    if (is_small)
        message_send(&out, &send->route, false);
    message_receive(&in, &receive->route);
    if (!is_small)
        message_send(&out, &send->route, false);
    p2p_wait(&in, LEG_RECEIVE, &receive->route);
    p2p_wait(&out, LEG_SEND, &send->route);
    return message_result(&in, status);
}

static int start_both(struct request *request)
{
    start_receive(request);
    return start_send(&transfer_of(request)->send->request);
}

static bool are_both_complete(const struct request *request)
{
    return is_complete(request) && is_complete(&transfer_of(request)->send->request);
}

static void destroy_both(struct request *request)
{
    destroy(&transfer_of(request)->send->request);
    destroy(request);
}

struct request *p2p_send_receive_request(const struct leg *send, const struct leg *receive)
{
    static const struct request_ops ops = {start_both, are_both_complete, receive_result, cancel,
                                           destroy_both};
    struct transfer *transfer = new_transfer(&ops, receive);
    struct leg outgoing = *send;
    if (send->buffer.base == receive->buffer.base && send->buffer.type == receive->buffer.type) {
        transfer->copy = buffer_packed_copy(&send->buffer);
        outgoing.buffer = buffer_of_bytes(transfer->copy, buffer_size(&send->buffer));
    }
    transfer->send = transfer_of(p2p_send_request(&outgoing, SEND_STANDARD));
    return &transfer->request;
}

void p2p_set_notes(struct request *request, void *sent, void *received)
{
    struct transfer *transfer = transfer_of(request);
    transfer->op.note = request->ops->start == start_send ? sent : received;
    if (request->ops->start == start_both)
        transfer->send->op.note = sent;
}

bool p2p_is_buffered_send(const struct request *request)
{
    return request->ops->start == start_send && transfer_of(request)->mode == SEND_BUFFERED;
}

bool p2p_pending_leg(const struct request *request, struct pending_leg *leg)
{
    if (request->ops->cancel != cancel)
        return false;
    const struct transfer *transfer = transfer_of(request);
    if (is_complete(request))
        return request->ops->start == start_both && p2p_pending_leg(&transfer->send->request, leg);
    *leg = (struct pending_leg){LEG_RECEIVE, transfer->route, buffer_size(&transfer->op.buffer)};
    if (request->ops->start == start_send)
        leg->kind = transfer->mode == SEND_SYNCHRONOUS ? LEG_SYNCHRONOUS_SEND : LEG_SEND;
    return true;
}
