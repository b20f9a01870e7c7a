/*
 * Each rank reduces one slice of the vector: P messages a rank, but only N bytes in all, and twice
 * that if everyone needs the whole result. It suits large vectors. Any operator.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "coll/algorithm.h"

/* `starts` has the offset in bytes of each rank's slice, and then the total. */
static struct buffer slice_of(const struct buffer *packed, const int64_t *starts, int rank)
{
    return buffer_slice(packed, starts[rank], starts[rank + 1] - starts[rank]);
}

/* `result` is for this rank's slice, and may be that of the input. */
static void reduce_slices(struct schedule *schedule, const struct collective *call,
                          const int64_t *starts, struct buffer result)
{
    const struct party *party = schedule_party(schedule);
    int rank = party->rank;
    int size = party->size;
    struct buffer input = packed_input(schedule, &call->send.buffer);
    struct buffer mine = slice_of(&input, starts, rank);
    struct buffer room = schedule_scratch(schedule, (size - 1) * mine.count);
    const char **inputs = memory_alloc(size, sizeof *inputs);
    inputs[rank] = mine.base;
    for (int i = 1; i < size; i++) {
        int peer = (rank + i) % size;
        struct buffer theirs = buffer_slice(&room, (i - 1) * mine.count, mine.count);
        inputs[peer] = theirs.base;
        schedule_receive(schedule, theirs, peer);
        schedule_send(schedule, slice_of(&input, starts, peer), peer);
    }
    schedule_wait(schedule);
    schedule_combine(schedule, call, result, inputs, size);
    free(inputs);
}

void sliced_reduce_scatter(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    int64_t item_size = datatype_size(call->send.buffer.type);
    int64_t *starts = memory_zeroed(party->size + 1, sizeof *starts);
    for (int rank = 0; rank < party->size; rank++)
        starts[rank + 1] = starts[rank] + blocks_count(&call->receive, rank) * item_size;
    /* In place, the result goes onto the input of rank 0's slice. */
    const struct buffer *output = &call->receive.buffer;
    struct buffer result = call->in_place ? schedule_scratch(schedule, buffer_size(output))
                                          : packed_output(schedule, output);
    reduce_slices(schedule, call, starts, result);
    schedule_copy(schedule, *output, result);
    free(starts);
}

void sliced_allreduce(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    const struct buffer *output = &call->receive.buffer;
    int size = party->size;
    int64_t *starts = memory_alloc(size + 1, sizeof *starts);
    for (int rank = 0; rank <= size; rank++)
        starts[rank] = slice_start(output->count, size, rank) * datatype_size(output->type);

    struct buffer all = packed_output(schedule, output);
    struct buffer mine = slice_of(&all, starts, party->rank);
    reduce_slices(schedule, call, starts, mine);
    for (int i = 1; i < size; i++) {
        int peer = (party->rank + i) % size;
        schedule_receive(schedule, slice_of(&all, starts, peer), peer);
        schedule_send(schedule, mine, peer);
    }
    schedule_wait(schedule);
    schedule_copy(schedule, *output, all);
    free(starts);
}
