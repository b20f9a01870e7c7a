/*
 * Across hosts, in two tiers: the ranks of each host work among themselves, and one of them, its
 * speaker, with the other hosts. Data crosses the network once for each host, not once for each
 * rank. A host here is a run of consecutive ranks, so reductions still combine in rank order.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "coll/algorithm.h"
#include "comm/spread.h"

#define NO_ROOT (-1)

bool tiers_suit(const struct collective *call)
{
    /* Between the tiers, a partial result is kept as a plain array. */
    if (call->op && !call->send.buffer.type->dense)
        return false;
    int runs = comm_spread(call->comm)->run_count;
    return runs > 1 && runs < call->comm->size;
}

/* The root speaks for its host, and the lowest rank for each of the others. */
static int speaker_of(const struct spread *spread, int run, int root)
{
    return root >= spread->starts[run] && root < spread->starts[run + 1] ? root
                                                                         : spread->starts[run];
}

static bool is_speaker(const struct collective *call, int root)
{
    return call->comm->rank == speaker_of(call->comm->spread, call->comm->spread->own_run, root);
}

/* Adds the steps of `algorithm` among `ranks`, which it frees. It renumbers the root of `part`. */
static void among(struct schedule *schedule, int *ranks, int count, message_algorithm *algorithm,
                  struct collective part)
{
    struct party *party = schedule_party(schedule);
    const struct party all = *party;
    const int root = part.root;
    party->ranks = ranks;
    party->size = count;
    for (int i = 0; i < count; i++) {
        party->rank = ranks[i] == all.rank ? i : party->rank;
        part.root = ranks[i] == root ? i : part.root;
    }
    algorithm(schedule, &part);
    *party = all;
    free(ranks);
}

static void within_host(struct schedule *schedule, message_algorithm *algorithm,
                        struct collective part)
{
    const struct spread *spread = part.comm->spread;
    int first = spread->starts[spread->own_run];
    int count = spread->starts[spread->own_run + 1] - first;
    int *ranks = memory_alloc(count, sizeof *ranks);
    for (int i = 0; i < count; i++)
        ranks[i] = first + i;
    part.root = speaker_of(spread, spread->own_run, part.root);
    among(schedule, ranks, count, algorithm, part);
}

static void between_hosts(struct schedule *schedule, message_algorithm *algorithm,
                          struct collective part)
{
    const struct spread *spread = part.comm->spread;
    if (!is_speaker(&part, part.root))
        return;
    int *speakers = memory_alloc(spread->run_count, sizeof *speakers);
    for (int run = 0; run < spread->run_count; run++)
        speakers[run] = speaker_of(spread, run, part.root);
    among(schedule, speakers, spread->run_count, algorithm, part);
}

static struct collective part_of(const struct collective *call, int root, struct buffer send,
                                 struct buffer receive)
{
    return (struct collective){
        call->kind, root, call->comm, call->op, .send.buffer = send, .receive.buffer = receive};
}

static void spread_within_host(struct schedule *schedule, const struct collective *call,
                               struct buffer data)
{
    schedule_wait(schedule);
    within_host(schedule, tree_bcast, part_of(call, NO_ROOT, data, data));
}

/* The blocks of `receive` are numbered as in the communicator. */
static void gather_at_speaker(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    if (party->rank)
        schedule_send(schedule, call->send.buffer, 0);
    for (int peer = 1; party->rank == 0 && peer < party->size; peer++)
        schedule_receive(schedule, blocks_at(&call->receive, party->ranks[peer]), peer);
    schedule_wait(schedule);
}

void tiered_barrier(struct schedule *schedule, const struct collective *call)
{
    struct buffer nothing = buffer_of_bytes(NULL, 0);
    within_host(schedule, gather_at_speaker, part_of(call, NO_ROOT, nothing, nothing));
    between_hosts(schedule, bruck_barrier, part_of(call, NO_ROOT, nothing, nothing));
    spread_within_host(schedule, call, nothing);
}

void tiered_bcast(struct schedule *schedule, const struct collective *call)
{
    between_hosts(schedule, tree_bcast, *call);
    within_host(schedule, tree_bcast, *call);
}

static struct buffer room_like(struct schedule *schedule, const struct buffer *input)
{
    return buffer_over(schedule_scratch(schedule, buffer_size(input)).base, input->count,
                       input->type);
}

void tiered_reduce(struct schedule *schedule, const struct collective *call)
{
    struct buffer partial = call->receive.buffer;
    if (is_speaker(call, call->root) && call->comm->rank != call->root)
        partial = room_like(schedule, &call->send.buffer);
    within_host(schedule, tree_reduce, part_of(call, call->root, call->send.buffer, partial));
    between_hosts(schedule, tree_reduce, part_of(call, call->root, partial, partial));
}

void tiered_allreduce(struct schedule *schedule, const struct collective *call)
{
    struct buffer sum = call->receive.buffer;
    within_host(schedule, tree_reduce, part_of(call, NO_ROOT, call->send.buffer, sum));
    between_hosts(schedule, collective_schedule_flat, part_of(call, NO_ROOT, sum, sum));
    spread_within_host(schedule, call, sum);
}

/* Every rank gets the whole result, and keeps its share. So it suits small vectors. */
void tiered_reduce_scatter(struct schedule *schedule, const struct collective *call)
{
    struct buffer input = call->send.buffer;
    struct buffer sum = room_like(schedule, &input);
    struct collective whole = part_of(call, NO_ROOT, input, sum);
    whole.kind = COLL_ALLREDUCE;
    tiered_allreduce(schedule, &whole);
    int64_t first = 0;
    for (int rank = 0; rank < call->comm->rank; rank++)
        first += blocks_count(&call->receive, rank);
    schedule_copy(schedule, call->receive.buffer,
                  buffer_slice(&sum, first, call->receive.buffer.count));
}

/* As an allgather whose blocks are in place, and are whole hosts'. */
static void trade_among_speakers(struct schedule *schedule, const struct collective *call)
{
    const struct party *party = schedule_party(schedule);
    if (bruck_suits(party->size, buffer_size(&call->receive.buffer))) {
        bruck_allgather(schedule, call);
        return;
    }
    for (int i = 1; i < party->size; i++) {
        int peer = (party->rank + i) % party->size;
        schedule_receive(schedule, blocks_at(&call->receive, peer), peer);
        schedule_send(schedule, call->send.buffer, peer);
    }
}

static struct blocks byte_blocks(struct buffer all, const int64_t *sizes, const int64_t *offsets)
{
    return (struct blocks){all, true, NUMBERS(sizes), NUMBERS(offsets), NULL};
}

void tiered_allgather(struct schedule *schedule, const struct collective *call)
{
    const struct spread *spread = call->comm->spread;
    int size = call->comm->size;
    int64_t *sizes = memory_zeroed(2 * size + 1, sizeof *sizes);
    int64_t *offsets = sizes + size;
    for (int rank = 0; rank < size; rank++) {
        struct buffer block = blocks_at(&call->receive, rank);
        offsets[rank + 1] = offsets[rank] + (sizes[rank] = buffer_size(&block));
    }
    struct buffer whole = buffer_slice(&call->receive.buffer, 0, call->receive.buffer.count * size);
    bool is_direct = !call->receive.counts.values && buffer_is_plain(&whole);
    struct buffer all =
        is_direct ? packed_output(schedule, &whole) : schedule_scratch(schedule, offsets[size]);

    struct collective part = part_of(call, NO_ROOT, call->send.buffer, all);
    part.receive = byte_blocks(all, sizes, offsets);
    if (is_speaker(call, NO_ROOT))
        schedule_copy(schedule, blocks_at(&part.receive, call->comm->rank), call->send.buffer);
    within_host(schedule, gather_at_speaker, part);

    int64_t *host_sizes = memory_alloc(2 * spread->run_count, sizeof *host_sizes);
    int64_t *host_offsets = host_sizes + spread->run_count;
    for (int run = 0; run < spread->run_count; run++) {
        host_offsets[run] = offsets[spread->starts[run]];
        host_sizes[run] = offsets[spread->starts[run + 1]] - host_offsets[run];
    }
    part.receive = byte_blocks(all, host_sizes, host_offsets);
    part.send.buffer = blocks_at(&part.receive, spread->own_run);
    between_hosts(schedule, trade_among_speakers, part);
    spread_within_host(schedule, call, all);

    for (int rank = 0; rank < size && !is_direct; rank++)
        schedule_copy(schedule, blocks_at(&call->receive, rank),
                      buffer_slice(&all, offsets[rank], sizes[rank]));
    free(host_sizes);
    free(sizes);
}
