/* Recursive doubling: log P rounds in which every rank sends N bytes. Any operator. */
#include "coll/algorithm.h"

void doubling_allreduce(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    int rank = party->rank;
    int players = power_of_two_within(party->size);
    int pairs = party->size - players; /* the lowest ranks pair up, and play as one */
    bool is_paired = rank < 2 * pairs;
    struct buffer partial = packed_input(schedule, &call->send.buffer);
    if (is_paired && rank % 2) {
        schedule_send(schedule, partial, rank - 1);
        schedule_wait(schedule);
        schedule_receive(schedule, call->receive.buffer, rank - 1);
        return;
    }

    struct buffer sum = packed_output(schedule, &call->receive.buffer);
    struct buffer theirs = schedule_scratch(schedule, partial.count);
    int player = is_paired ? rank / 2 : rank - pairs;
    for (int distance = is_paired ? 0 : 1; distance < players; distance = MAX(2 * distance, 1)) {
        int opponent = player ^ distance;
        int peer = distance ? opponent + MIN(opponent, pairs) : rank + 1;
        schedule_receive(schedule, theirs, peer);
        if (distance)
            schedule_send(schedule, partial, peer);
        schedule_wait(schedule);
        combine_pair(schedule, call, sum, partial, theirs, rank < peer);
        partial = sum;
    }
    if (is_paired)
        schedule_send(schedule, partial, rank + 1);
    schedule_copy(schedule, call->receive.buffer, partial);
}

void doubling_scan(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    int rank = party->rank;
    struct buffer inclusive = schedule_stage(schedule, call->send.buffer);
    struct buffer theirs = schedule_scratch(schedule, inclusive.count);
    struct buffer result =
        call->kind == COLL_SCAN ? inclusive : schedule_scratch(schedule, inclusive.count);
    for (int distance = 1; distance < party->size; distance *= 2) {
        if (rank + distance < party->size)
            schedule_send(schedule, inclusive, rank + distance);
        if (rank < distance)
            continue;
        schedule_receive(schedule, theirs, rank - distance);
        schedule_wait(schedule);
        combine_pair(schedule, call, inclusive, inclusive, theirs, false);
        if (call->kind == COLL_EXSCAN && distance == 1)
            schedule_copy(schedule, result, theirs);
        else if (call->kind == COLL_EXSCAN)
            combine_pair(schedule, call, result, result, theirs, false);
    }
    if (call->kind == COLL_SCAN || rank > 0)
        schedule_copy(schedule, call->receive.buffer, result);
}
