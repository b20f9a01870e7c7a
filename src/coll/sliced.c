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

/* Returns this rank's slice of the result. */
static struct buffer reduce_slices(struct schedule *schedule, const struct collective *call,
                                   const int64_t *starts)
{
    int rank = call->comm->rank;
    int size = call->comm->size;
    struct buffer input = packed_input(schedule, &call->send.buffer);
    struct buffer mine = slice_of(&input, starts, rank);
    const char **inputs = memory_alloc(size, sizeof *inputs);
    inputs[rank] = mine.base;
    for (int i = 1; i < size; i++) {
        int peer = (rank + i) % size;
        struct buffer theirs = schedule_scratch(schedule, mine.count);
        inputs[peer] = theirs.base;
        schedule_receive(schedule, theirs, peer);
        schedule_send(schedule, slice_of(&input, starts, peer), peer);
    }
    schedule_wait(schedule);
    struct buffer result = schedule_scratch(schedule, mine.count);
    schedule_combine(schedule, call, result, inputs, size);
    free(inputs);
    return result;
}

void sliced_reduce_scatter(struct schedule *schedule, const struct collective *call)
{
    int64_t item_size = datatype_size(call->send.buffer.type);
    int64_t *starts = memory_zeroed(call->comm->size + 1, sizeof *starts);
    for (int rank = 0; rank < call->comm->size; rank++)
        starts[rank + 1] = starts[rank] + blocks_count(&call->receive, rank) * item_size;
    schedule_copy(schedule, call->receive.buffer, reduce_slices(schedule, call, starts));
    free(starts);
}

void sliced_allreduce(struct schedule *schedule, const struct collective *call)
{
    const struct buffer *output = &call->receive.buffer;
    int size = call->comm->size;
    int64_t *starts = memory_alloc(size + 1, sizeof *starts);
    for (int rank = 0; rank <= size; rank++)
        starts[rank] = slice_start(output->count, size, rank) * datatype_size(output->type);

    struct buffer mine = reduce_slices(schedule, call, starts);
    struct buffer all = packed_output(schedule, output);
    for (int i = 1; i < size; i++) {
        int peer = (call->comm->rank + i) % size;
        schedule_receive(schedule, slice_of(&all, starts, peer), peer);
        schedule_send(schedule, mine, peer);
    }
    schedule_copy(schedule, slice_of(&all, starts, call->comm->rank), mine);
    schedule_wait(schedule);
    schedule_copy(schedule, *output, all);
    free(starts);
}
