/* Binomial trees: log P rounds of N bytes. */
#include "coll/algorithm.h"

void tree_bcast(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    int size = party->size;
    int place = (party->rank - call->root + size) % size;
    int reach = place ? place & -place : 2 * power_of_two_within(size);
    if (place) {
        schedule_receive(schedule, call->receive.buffer, (place - reach + call->root) % size);
        schedule_wait(schedule);
    }
    for (reach /= 2; reach; reach /= 2)
        if (place + reach < size)
            schedule_send(schedule, call->receive.buffer, (place + reach + call->root) % size);
}

/* The rank that holds the result for `width` ranks from `first` on. */
static int holder(int first, int width, int root)
{
    return root >= first && root < first + width ? root : first;
}

/* Ranges of ranks merge in rank order whoever the root is, so any operator will do. */
void tree_reduce(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    int rank = party->rank;
    struct buffer partial = packed_input(schedule, &call->send.buffer);
    struct buffer sum = {0};
    struct buffer theirs = {0};
    for (int width = 1; width < party->size; width *= 2) {
        int others = (rank & -width) ^ width;
        if (others >= party->size)
            continue;
        int peer = holder(others, width, call->root);
        if (holder(rank & -(2 * width), 2 * width, call->root) != rank) {
            schedule_send(schedule, partial, peer);
            return;
        }
        if (!sum.type) {
            bool is_root = rank == call->root;
            struct buffer room = schedule_scratch(schedule, (is_root ? 1 : 2) * partial.count);
            theirs = buffer_slice(&room, 0, partial.count);
            sum = is_root ? packed_output(schedule, &call->receive.buffer)
                          : buffer_slice(&room, partial.count, partial.count);
        }
        schedule_receive(schedule, theirs, peer);
        schedule_wait(schedule);
        /* A user's function overwrites its second operand, so the sum is cheapest there. */
        struct buffer next_room = theirs;
        if (op_is_users(call->op) && rank < peer) {
            next_room = sum;
            sum = theirs;
        }
        combine_pair(schedule, call, sum, partial, theirs, rank < peer);
        theirs = next_room;
        partial = sum;
    }
    schedule_copy(schedule, call->receive.buffer, partial);
}

/* It moves as many bytes as slices do, in few messages, but most ranks are idle most of the time.
 */
void tree_allreduce(struct schedule *schedule, const struct collective *call)
{
    struct collective rooted = *call;
    rooted.root = 0;
    tree_reduce(schedule, &rooted);
    schedule_wait(schedule);
    tree_bcast(schedule, &rooted);
}
