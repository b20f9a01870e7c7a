/* Intercommunicators: each group works within itself, and its rank 0 speaks for it. */
#include "coll/algorithm.h"

/* Adds the steps of `algorithm` among the local group, with its rank 0 as the root. */
static void within_group(struct schedule *schedule, const struct collective *call,
                         message_algorithm *algorithm, struct buffer send, struct buffer receive)
{
    struct party *party = schedule_party(schedule);
    struct party both_groups = *party;
    *party = party_on(call->comm->local, party->channel);
    algorithm(schedule, &(struct collective){.comm = party->comm,
                                             .op = call->op,
                                             .send.buffer = send,
                                             .receive.buffer = receive});
    schedule_wait(schedule);
    *party = both_groups;
}

static void swap_between_leaders(struct schedule *schedule, const struct collective *call,
                                 struct buffer ours, struct buffer theirs)
{
    if (call->comm->rank != 0)
        return;
    schedule_receive(schedule, theirs, 0);
    schedule_send(schedule, ours, 0);
    schedule_wait(schedule);
}

static struct buffer scratch_at_leader(struct schedule *schedule, const struct collective *call)
{
    return schedule_scratch(schedule, call->comm->rank ? 0 : buffer_size(&call->send.buffer));
}

/* Returns the group's packed result, which only its leader has. */
static struct buffer reduce_to_leader(struct schedule *schedule, const struct collective *call)
{
    struct buffer result = scratch_at_leader(schedule, call);
    within_group(schedule, call, tree_reduce, call->send.buffer, result);
    return result;
}

void inter_barrier(struct schedule *schedule, const struct collective *call)
{
    struct buffer nothing = buffer_of_bytes(NULL, 0);
    within_group(schedule, call, bruck_barrier, nothing, nothing);
    swap_between_leaders(schedule, call, nothing, nothing);
    within_group(schedule, call, tree_bcast, nothing, nothing);
}

void inter_bcast(struct schedule *schedule, const struct collective *call)
{
    struct buffer data = call->receive.buffer;
    if (call->root == MPI_ROOT)
        schedule_send(schedule, data, 0);
    if (call->root < 0)
        return;
    if (call->comm->rank == 0) {
        schedule_receive(schedule, data, call->root);
        schedule_wait(schedule);
    }
    within_group(schedule, call, tree_bcast, data, data);
}

void inter_reduce(struct schedule *schedule, const struct collective *call)
{
    if (call->root == MPI_ROOT)
        schedule_receive(schedule, call->receive.buffer, 0);
    if (call->root < 0)
        return;
    struct buffer result = reduce_to_leader(schedule, call);
    if (call->comm->rank == 0)
        schedule_send(schedule, result, call->root);
}

void inter_allreduce(struct schedule *schedule, const struct collective *call)
{
    struct buffer output = call->receive.buffer;
    swap_between_leaders(schedule, call, reduce_to_leader(schedule, call), output);
    within_group(schedule, call, tree_bcast, output, output);
}

void inter_reduce_scatter(struct schedule *schedule, const struct collective *call)
{
    struct buffer theirs = scratch_at_leader(schedule, call);
    swap_between_leaders(schedule, call, reduce_to_leader(schedule, call), theirs);

    struct party *party = schedule_party(schedule);
    *party = party_on(call->comm->local, party->channel);
    if (call->comm->rank != 0) {
        schedule_receive(schedule, call->receive.buffer, 0);
        return;
    }
    int64_t start = 0;
    for (int rank = 0; rank < call->comm->size; rank++) {
        int64_t size = blocks_count(&call->receive, rank) * datatype_size(call->send.buffer.type);
        if (rank == 0)
            schedule_copy(schedule, call->receive.buffer, buffer_slice(&theirs, start, size));
        else
            schedule_send(schedule, buffer_slice(&theirs, start, size), rank);
        start += size;
    }
}
