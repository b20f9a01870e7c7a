/* Each block goes straight to its rank: one round of up to P messages. Any communicator. */
#include "coll/algorithm.h"

static void exchange(struct schedule *schedule, const struct collective *call, int64_t least_size)
{
    const struct comm *comm = call->comm;
    struct span targets = span_of_blocks(call, true);
    struct span sources = span_of_blocks(call, false);
    int self = comm_is_inter(comm) ? MPI_PROC_NULL : comm->rank;
    bool overwrites_input = call->in_place && call->kind == COLL_ALLTOALL;

    /* Each rank starts with its own neighbour, so that they do not all queue at rank 0. */
    for (int i = 0; i < targets.end - targets.first; i++) {
        int peer = targets.first + (comm->rank + i) % (targets.end - targets.first);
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

void exchange_directly(struct schedule *schedule, const struct collective *call)
{
    exchange(schedule, call, 1);
}

/* The empty ones too, so that both sides see a difference in size. */
void exchange_every_block(struct schedule *schedule, const struct collective *call)
{
    exchange(schedule, call, 0);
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
