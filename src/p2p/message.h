/* Single messages on a communicator: the step from ranks and tags to what UCX matches. */
#pragma once

#include "boot/host.h"
#include "boot/job.h"
#include "comm/comm.h"
#include "net/net.h"
#include "progress/presence.h"
#include "progress/status.h"

/* Whom a message goes to or comes from. */
struct route {
    struct comm *comm;
    enum channel channel;
    int peer;    /* may be MPI_PROC_NULL, or MPI_ANY_SOURCE in a receive */
    int64_t tag; /* may be MPI_ANY_TAG in a receive; only a collective's exceeds an int */
};

/* A send, receive or probe that is being waited for. */
struct pending_leg {
    enum {
        LEG_RECEIVE,
        LEG_SEND,
        LEG_SYNCHRONOUS_SEND,
    } kind;
    struct route route;
    int64_t size;
};

/* The envelope of the "message" from MPI_PROC_NULL. No real one has all its source bits set. */
#define MESSAGE_FROM_NOBODY ((struct net_envelope){.tag = UINT64_MAX})

struct pattern {
    uint64_t tag, mask;
};

static inline struct pattern message_pattern(const struct route *route)
{
    bool any_source = route->peer == MPI_ANY_SOURCE;
    bool any_tag = route->tag == MPI_ANY_TAG;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it loses track of the argument checks
    int context = route->comm->context;
    return (struct pattern){
        match_compose(context, route->channel, any_source ? 0 : route->peer,
                      any_tag ? 0 : route->tag),
        ~((any_source ? match_bits.source_mask : 0) | (any_tag ? match_bits.tag_mask : 0)),
    };
}

/* For the wait loop, which has a use for it only when cores are short. */
static inline int message_local_peer(const struct route *route)
{
    if (!host.crowded || route->peer < 0)
        return PRESENCE_NOBODY;
    return job_local_rank_of(route->comm->peers->members[route->peer]);
}

static inline void message_skip(struct net_op *op)
{
    op->state = NET_DONE;
    op->peer = PRESENCE_NOBODY;
    op->arrived = MESSAGE_FROM_NOBODY;
}

static inline uint64_t message_tag_to_send(const struct route *route)
{
    const struct comm *comm = route->comm;
    return match_compose(comm->peer_contexts[route->peer], route->channel, comm->rank, route->tag);
}

/* As net_claim_receive(). */
bool message_claim_receive(struct route route);

/* Both start moving `op->buffer`, and on CHANNEL_CHECKED `op->note` too. */
static inline void message_send(struct net_op *op, const struct route *route, bool synchronous)
{
    op->peer = message_local_peer(route);
    if (unlikely(route->peer == MPI_PROC_NULL)) {
        message_skip(op);
        return;
    }
    (unlikely(route->channel == CHANNEL_CHECKED) ? net_send_noted : net_send)(
        op, route->comm->peers->members[route->peer], message_tag_to_send(route), synchronous);
    if (op->peer >= 0)
        presence_set_has_work(op->peer, true);
}

static inline void message_receive(struct net_op *op, const struct route *route)
{
    op->peer = message_local_peer(route);
    if (unlikely(route->peer == MPI_PROC_NULL)) {
        message_skip(op);
        return;
    }
    struct pattern pattern = message_pattern(route);
    if (unlikely(route->channel == CHANNEL_CHECKED))
        net_receive_noted(op, pattern.tag, pattern.mask, NULL);
    else
        net_receive(op, pattern.tag, pattern.mask);
}

/* The size of the data, for an envelope from net_probe(). */
static inline int64_t message_probed_size(struct net_envelope envelope)
{
    return envelope.size - (match_channel(envelope.tag) == CHANNEL_CHECKED ? NET_NOTE_SIZE : 0);
}

static inline void message_fill_status(struct net_envelope envelope, MPI_Status *status)
{
    if (envelope.tag == MESSAGE_FROM_NOBODY.tag)
        status_fill(status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    else
        status_fill(status, match_source(envelope.tag), (int)match_tag(envelope.tag),
                    envelope.size);
}

COLD int message_truncated(struct net_envelope message, const struct buffer *buffer);
COLD int message_abnormal_result(const struct net_op *op, MPI_Status *status);

/* Of a receive that is no longer pending: fills `status`, and returns its error. */
static inline int message_result(const struct net_op *op, MPI_Status *status)
{
    if (unlikely(op->state != NET_DONE))
        return message_abnormal_result(op, status);
    message_fill_status(op->arrived, status);
    return MPI_SUCCESS;
}

/* A message that a matched probe has set aside. */
struct matched {
    struct comm *comm; /* holds a reference */
    struct net_message *message;
    enum channel channel;
};

/*
 * Whether a message is there, after waiting for one if `block`. With `taken`, it is set aside, and
 * that becomes its handle.
 */
bool message_probe(const struct route *route, bool block, MPI_Message *taken, MPI_Status *status);

/* Closes the handle. The caller takes over the reference to the communicator. */
struct matched message_claim(MPI_Message handle);
