/*
 * Alltoall through each host's lowest rank: two messages for each rank and one for each pair of
 * hosts, in place of one for each pair of ranks. Every block is copied several times, so it suits
 * small ones, all of one size. On a single host it is a star. A host is as in tiered.c.
 */
#include "coll/algorithm.h"
#include "comm/spread.h"

/* A host's blocks on their way. Each array has one for every pair of a rank here and any rank. */
struct bundles {
    const struct spread *spread;
    int64_t block_size;
    int ranks_here, ranks;
    char *rows;     /* by rank here: what it sends, and in the end what it gets */
    char *outgoing; /* by receiver, and then by sender here */
    char *incoming; /* by sending host, then by receiver here, and then by sender */
};

static int sort_outgoing(void *argument)
{
    const struct bundles *all = argument;
    int64_t size = all->block_size;
    for (int64_t from = 0; from < all->ranks_here; from++)
        for (int64_t to = 0; to < all->ranks; to++)
            memcpy(all->outgoing + (to * all->ranks_here + from) * size,
                   all->rows + (from * all->ranks + to) * size, size);
    return MPI_SUCCESS;
}

static int sort_incoming(void *argument)
{
    const struct bundles *all = argument;
    const int *starts = all->spread->starts;
    const char *next = all->incoming;
    for (int run = 0; run < all->spread->run_count; run++) {
        int64_t length = (starts[run + 1] - starts[run]) * all->block_size;
        for (int64_t to = 0; to < all->ranks_here; to++, next += length)
            memcpy(all->rows + (to * all->ranks + starts[run]) * all->block_size, next, length);
    }
    return MPI_SUCCESS;
}

static struct buffer bundle_for(const struct bundles *all, char *array, int run)
{
    const int *starts = all->spread->starts;
    int64_t per_rank = all->ranks_here * all->block_size;
    return buffer_of_bytes(array + starts[run] * per_rank,
                           (starts[run + 1] - starts[run]) * per_rank);
}

static void trade_bundles(struct schedule *schedule, const struct bundles *all)
{
    const struct spread *spread = all->spread;
    for (int i = 1; i < spread->run_count; i++) {
        int run = (spread->own_run + i) % spread->run_count;
        schedule_receive(schedule, bundle_for(all, all->incoming, run), spread->starts[run]);
        schedule_send(schedule, bundle_for(all, all->outgoing, run), spread->starts[run]);
    }
    schedule_copy(schedule, bundle_for(all, all->incoming, spread->own_run),
                  bundle_for(all, all->outgoing, spread->own_run));
    schedule_wait(schedule);
}

static void speak(struct schedule *schedule, const struct comm *comm, struct buffer out,
                  struct buffer in)
{
    const struct spread *spread = comm->spread;
    int ranks_here = spread->starts[spread->own_run + 1] - comm->rank;
    int64_t row = buffer_size(&in);
    int64_t size = ranks_here * row;
    struct bundles *all = schedule_scratch(schedule, (int64_t)sizeof *all + 3 * size).base;
    char *rows = (char *)(all + 1);
    *all = (struct bundles){spread, row / comm->size, ranks_here,     comm->size,
                            rows,   rows + size,      rows + 2 * size};

    schedule_copy(schedule, buffer_of_bytes(rows, row), out);
    for (int i = 1; i < ranks_here; i++)
        schedule_receive(schedule, buffer_of_bytes(rows + i * row, row), comm->rank + i);
    schedule_wait(schedule);
    schedule_call(schedule, sort_outgoing, all);
    trade_bundles(schedule, all);
    schedule_call(schedule, sort_incoming, all);
    for (int i = 1; i < ranks_here; i++)
        schedule_send(schedule, buffer_of_bytes(rows + i * row, row), comm->rank + i);
    schedule_copy(schedule, in, buffer_of_bytes(rows, row));
}

/* A sloppy program's blocks are shorter than their places, and must still arrive at those. */
static struct buffer row_to_send(struct schedule *schedule, const struct collective *call)
{
    const struct buffer *first = &call->send.buffer;
    int ranks = call->comm->size;
    int64_t size = buffer_size(&call->receive.buffer);
    if (likely(buffer_size(first) == size))
        return buffer_slice(first, 0, first->count * ranks);
    struct buffer row = schedule_scratch(schedule, size * ranks);
    for (int peer = 0; peer < ranks; peer++)
        schedule_copy(schedule, buffer_slice(&row, peer * size, size),
                      blocks_at(&call->send, peer));
    return row;
}

void bundled_alltoall(struct schedule *schedule, const struct collective *call)
{
    const struct spread *spread = comm_spread(call->comm);
    int speaker = spread->starts[spread->own_run];
    struct buffer out = row_to_send(schedule, call);
    struct buffer in =
        buffer_slice(&call->receive.buffer, 0, call->receive.buffer.count * call->comm->size);
    if (call->comm->rank == speaker)
        speak(schedule, call->comm, out, in);
    else
        ask_peer(schedule, out, in, speaker);
}
