/*
 * Nothing in UCX bounds the messages that wait at a receiver. So once in many megabytes, a small
 * MPI_Send goes as a synchronous copy, a marker, whose completion shows that it was received. A
 * sender whose last two markers are both still out is flooding, and is slowed down.
 */
#pragma once

#include "p2p/message.h"

/* What may be sent until the next marker, as the receiver's memory that it takes. */
extern int64_t brake_credit;

static inline bool brake_is_due(int64_t size)
{
    const int64_t overhead = 128; /* and UCX rounds sizes up, to about twice as much */
    return size <= net_eager_limit && unlikely((brake_credit -= 2 * size + overhead) < 0);
}

/* Waits if need be. Returns true if it has sent the message too. */
COLD bool brake_apply(const struct buffer *data, const struct route *route);

/* Lets the flood through, because the job could not go on otherwise. */
void brake_lift(void);

/* After the network has stopped. */
void brake_close(void);
