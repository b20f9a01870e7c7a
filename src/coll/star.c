/*
 * Rank 0 hears from all, and answers all: two rounds, in which it handles every message. That suits
 * ranks that share a few cores, where each round costs every rank a context switch. Any operator.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "coll/algorithm.h"

/* Leaves what the others have sent side by side in `heard`. */
static void hear_all(struct schedule *schedule, struct buffer heard, int64_t size)
{
    for (int peer = 1; peer < schedule_party(schedule)->size; peer++)
        schedule_receive(schedule, buffer_slice(&heard, (peer - 1) * size, size), peer);
    schedule_wait(schedule);
}

static void answer_all(struct schedule *schedule, struct buffer answer)
{
    for (int peer = 1; peer < schedule_party(schedule)->size; peer++)
        schedule_send(schedule, answer, peer);
}

void star_barrier(struct schedule *schedule, const struct collective *)
{
    struct buffer nothing = buffer_of_bytes(NULL, 0);
    if (schedule_party(schedule)->rank != 0) {
        ask_peer(schedule, nothing, nothing, 0);
        return;
    }
    hear_all(schedule, nothing, 0);
    answer_all(schedule, nothing);
}

void star_allreduce(struct schedule *schedule, const struct collective *call)
{
    if (schedule_party(schedule)->rank != 0) {
        ask_peer(schedule, call->send.buffer, call->receive.buffer, 0);
        return;
    }
    int ranks = schedule_party(schedule)->size;
    struct buffer mine = packed_input(schedule, &call->send.buffer);
    struct buffer heard = schedule_scratch(schedule, (ranks - 1) * mine.count);
    hear_all(schedule, heard, mine.count);

    const char **inputs = memory_alloc(ranks, sizeof *inputs);
    inputs[0] = mine.base;
    for (int peer = 1; peer < ranks; peer++)
        inputs[peer] = (char *)heard.base + (peer - 1) * mine.count;
    struct buffer sum = packed_output(schedule, &call->receive.buffer);
    schedule_combine(schedule, call, sum, inputs, ranks);
    free(inputs);
    answer_all(schedule, sum);
    schedule_copy(schedule, call->receive.buffer, sum);
}
