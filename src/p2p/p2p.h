/* The user's point-to-point operations, blocking and as requests. */
#pragma once

#include "p2p/brake.h"
#include "p2p/buffered.h"
#include "p2p/message.h"
#include "progress/request.h"
#include "progress/wait.h"

/* A ready send is a standard one. */
enum send_mode {
    SEND_STANDARD,
    SEND_SYNCHRONOUS,
    SEND_BUFFERED,
};

/* One direction of an operation. */
struct leg {
    struct buffer buffer;
    struct route route;
};

static ALWAYS_INLINE int p2p_start_send(struct net_op *op, const struct route *route,
                                        enum send_mode mode)
{
    if (mode == SEND_BUFFERED) {
        message_skip(op);
        return buffered_send(op, route);
    }
    /* Check mode buffers nothing, and so shows the deadlocks that buffering would hide. */
    message_send(op, route,
                 mode == SEND_SYNCHRONOUS || (unlikely(route->channel == CHANNEL_CHECKED) &&
                                              !message_claim_receive(*route)));
    return MPI_SUCCESS;
}

static ALWAYS_INLINE void p2p_wait(const struct net_op *op, int kind, const struct route *route)
{
    if (op->state != NET_PENDING)
        return;
    struct pending_leg leg = {kind, *route, buffer_size(&op->buffer)};
    struct wait wait = {.peer = op->peer, .subject = {SUBJECT_LEG, .object = &leg}};
    do
        wait_step(&wait);
    while (op->state == NET_PENDING);
}

static ALWAYS_INLINE int p2p_send(const struct leg *send, enum send_mode mode)
{
    struct net_op op;
    op.buffer = send->buffer;
    if (mode == SEND_STANDARD && brake_is_due(buffer_size(&op.buffer))) {
        struct route route = send->route; /* a copy, so that the original can stay in registers */
        if (brake_apply(&op.buffer, &route))
            return MPI_SUCCESS;
    }
    int error = p2p_start_send(&op, &send->route, mode);
    p2p_wait(&op, mode == SEND_SYNCHRONOUS ? LEG_SYNCHRONOUS_SEND : LEG_SEND, &send->route);
    return error;
}

static ALWAYS_INLINE int p2p_receive(const struct leg *receive, MPI_Status *status)
{
    struct net_op op;
    op.buffer = receive->buffer;
    message_receive(&op, &receive->route);
    p2p_wait(&op, LEG_RECEIVE, &receive->route);
    return message_result(&op, status);
}

/* The two legs must not have the same buffer. */
int p2p_send_receive(const struct leg *send, const struct leg *receive, MPI_Status *status);

/* These make requests for request_issue() or request_run(). */
struct request *p2p_send_request(const struct leg *send, enum send_mode mode);
struct request *p2p_receive_request(const struct leg *receive);
struct request *p2p_matched_request(const struct buffer *buffer, MPI_Message message);

/* The first two with request_issue(), in fewer instructions. */
int p2p_issue_send(const struct leg *send, enum send_mode mode, bool persistent,
                   MPI_Request *handle);
int p2p_issue_receive(const struct leg *receive, bool persistent, MPI_Request *handle);

/* The int is the request's own, so the request may be freed while it is pending. */
struct request *p2p_receive_int_request(const struct route *route, const int **value);

/* The two legs may have the same buffer. */
struct request *p2p_send_receive_request(const struct leg *send, const struct leg *receive);

/* A request on CHANNEL_CHECKED needs these before it starts. Either may be unused. */
void p2p_set_notes(struct request *request, void *sent, void *received);

bool p2p_is_buffered_send(const struct request *request);

/* False unless `request` is one of these, and has something to wait for. */
bool p2p_pending_leg(const struct request *request, struct pending_leg *leg);

void p2p_close(void);
