/*
 * Bruck's dissemination: log P rounds, in each of which a rank passes on all that it has. The
 * allgather copies everything twice more, so it suits small data. Any party.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "coll/algorithm.h"

static void trade(struct schedule *schedule, int distance, struct buffer out, struct buffer in)
{
    const struct party *party = schedule_party(schedule);
    schedule_receive(schedule, in, (party->rank + distance) % party->size);
    schedule_send(schedule, out, (party->rank - distance + party->size) % party->size);
    schedule_wait(schedule);
}

void bruck_barrier(struct schedule *schedule, const struct collective *)
{
    for (int distance = 1; distance < schedule_party(schedule)->size; distance *= 2)
        trade(schedule, distance, buffer_of_bytes(NULL, 0), buffer_of_bytes(NULL, 0));
}

void bruck_allgather(struct schedule *schedule, const struct collective *call)
{
    int rank = schedule_party(schedule)->rank;
    int size = schedule_party(schedule)->size;

    /* The blocks are gathered in the order rank, rank + 1, and so on round. */
    int64_t *starts = memory_zeroed(size + 1, sizeof *starts);
    for (int i = 0; i < size; i++) {
        struct buffer block = blocks_at(&call->receive, (rank + i) % size);
        starts[i + 1] = starts[i] + buffer_size(&block);
    }
    struct buffer all = schedule_scratch(schedule, starts[size]);
    schedule_copy(schedule, buffer_slice(&all, 0, starts[1]), call->send.buffer);
    for (int have = 1; have < size; have *= 2) {
        int more = MIN(have, size - have);
        trade(schedule, have, buffer_slice(&all, 0, starts[more]),
              buffer_slice(&all, starts[have], starts[have + more] - starts[have]));
    }
    for (int i = 0; i < size; i++)
        schedule_copy(schedule, blocks_at(&call->receive, (rank + i) % size),
                      buffer_slice(&all, starts[i], starts[i + 1] - starts[i]));
    free(starts);
}
