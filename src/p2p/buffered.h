/*
 * Buffered sends. The attached buffer sets how much may be pending, but the copies themselves are
 * on the heap: nothing fragments, and a size that overstates the buffer does no harm.
 */
#pragma once

#include "p2p/message.h"
#include "progress/request.h"

/* The process's buffer. A communicator's own, if it has one, is used instead. */
extern struct send_buffer *buffered_default;

/* `start` may be MPI_BUFFER_AUTOMATIC. The latest session's buffer serves where no other does. */
int buffered_attach(struct send_buffer **place, void *start, int64_t size, bool for_session);

/* Waits for the pending messages. Gives back what was attached, if `start` is not NULL. */
void buffered_detach(struct send_buffer **place, void **start, int64_t *size);

/* Takes NULL. */
void buffered_flush(struct send_buffer *buffer);

/* For request_issue(): complete once the messages that are pending now have been sent. */
struct request *buffered_flush_request(struct send_buffer **place, struct comm *comm);

int buffered_send(const struct net_op *send, const struct route *route);
