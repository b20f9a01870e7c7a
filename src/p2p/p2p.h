/* The user's point-to-point operations, blocking and as requests. */
#pragma once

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
        return buffered_send(&op->buffer, route);
    }
    message_send(op, route, mode == SEND_SYNCHRONOUS);
    return MPI_SUCCESS;
}

static ALWAYS_INLINE int p2p_send(const struct leg *send, enum send_mode mode)
{
    struct net_op op;
    op.buffer = send->buffer;
    int error = p2p_start_send(&op, &send->route, mode);
    wait_for_op(&op);
    return error;
}

static ALWAYS_INLINE int p2p_receive(const struct leg *receive, MPI_Status *status)
{
    struct net_op op;
    op.buffer = receive->buffer;
    message_receive(&op, &receive->route);
    wait_for_op(&op);
    return message_result(&op, status);
}

/* These make requests for request_issue() or request_run(). */
struct request *p2p_send_request(const struct leg *send, enum send_mode mode);
struct request *p2p_receive_request(const struct leg *receive);
struct request *p2p_matched_request(const struct buffer *buffer, MPI_Message message);

/* The int is the request's own, so the request may be freed while it is pending. */
struct request *p2p_receive_int_request(const struct route *route, const int **value);

/* The two legs may have the same buffer. */
struct request *p2p_send_receive_request(const struct leg *send, const struct leg *receive);

void p2p_close(void);
