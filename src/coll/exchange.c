/* Each block goes straight to its rank: one round of up to P messages. Any communicator. */
#include "coll/algorithm.h"

static struct span overlap_of(struct span one, struct span other)
{
    return (struct span){MAX(one.first, other.first), MIN(one.end, other.end)};
}

static void exchange(struct schedule *schedule, const struct collective *call, struct span peers,
                     int64_t least_size)
{
    const struct comm *comm = call->comm;
    struct span targets = overlap_of(peers, span_of_blocks(call, true));
    struct span sources = overlap_of(peers, span_of_blocks(call, false));
    int self = comm_is_inter(comm) ? MPI_PROC_NULL : comm->rank;
    bool overwrites_input = call->in_place && call->kind == COLL_ALLTOALL;

    /* Each rank starts with its own neighbour, so that they do not all queue at rank 0. */
    for (int i = 0; i < span_size(targets); i++) {
        int peer = targets.first + (comm->rank + i) % span_size(targets);
        struct buffer block = blocks_at(&call->send, peer);
        if (peer != self && buffer_size(&block) >= least_size)
            schedule_send(schedule, overwrites_input ? schedule_stage(schedule, block) : block,
                          peer);
    }
    for (int peer = sources.first; peer < sources.end; peer++) {
        struct buffer block = blocks_at(&call->receive, peer);
        if (peer != self && buffer_size(&block) >= least_size)
            schedule_receive(schedule, block, peer);
    }
    if (span_holds(targets, self) && span_holds(sources, self))
        schedule_copy(schedule, blocks_at(&call->receive, self), blocks_at(&call->send, self));
}

void exchange_within(struct schedule *schedule, const struct collective *call, struct span peers)
{
    exchange(schedule, call, peers, 1);
}

void exchange_directly(struct schedule *schedule, const struct collective *call)
{
    exchange_within(schedule, call, (struct span){0, call->comm->peer_count});
}

/* The empty ones too, so that both sides see a difference in size. */
void exchange_every_block(struct schedule *schedule, const struct collective *call)
{
    exchange(schedule, call, (struct span){0, call->comm->peer_count}, 0);
}

void exchange_with_neighbors(struct schedule *schedule, const struct collective *call)
{
    const struct topology *topology = call->comm->topology;
    for (int i = 0; i < topology->sources.count; i++) {
        /*
         * In a periodic dimension of size 1 or 2, both neighbours are one rank. What it sent first
         * went downwards, and so arrives from above.
         */
        int place = topology->kind == MPI_CART ? i ^ 1 : i;
        schedule_receive(schedule, blocks_at(&call->receive, place),
                         topology->sources.ranks[place]);
    }
    for (int i = 0; i < topology->destinations.count; i++)
        schedule_send(schedule, blocks_at(&call->send, i), topology->destinations.ranks[i]);
}
