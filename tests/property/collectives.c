/*
 * Random collectives in a row, on random communicators, with nothing to keep the ranks in step.
 * Every rank's data follows from its rank, so each can work out its result alone.
 */
#include <unistd.h>

#include "property.h"

enum {
    CALLS = 10,
    MAX_INTS = 300000, /* in a buffer: more than a board takes in one round */
    MAX_RANKS = 64,
    MODULUS = 251,
};

static MPI_Op composition;

static struct {
    MPI_Comm comm;
    int rank, size, root;
    int seed, count;
    bool in_place, uneven;
    int stride;
    MPI_Datatype type;
    MPI_Op op;
} call;

/* An int stands for the map x -> ax + b. Composing these is associative, but not commutative. */
static int compose(int first, int second)
{
    int a = second / MODULUS % MODULUS;
    return a * (first / MODULUS) % MODULUS * MODULUS + (a * (first % MODULUS) + second) % MODULUS;
}

static void compose_all(void *in, void *in_out, int *count, MPI_Datatype *type)
{
    int stride = *type == MPI_INT ? 1 : 2;
    for (int i = 0; i < *count * stride; i += stride)
        ((int *)in_out)[i] = compose(((int *)in)[i], ((int *)in_out)[i]);
}

static int seed_of(int from, int to)
{
    return call.seed + from * MAX_RANKS + to;
}

static void fill(int *buffer, int first, int count, int seed)
{
    for (int i = 0; i < count; i++)
        buffer[(first + i) * call.stride] = pattern(seed, i);
}

/* A block for each rank. Uneven ones have gaps between them. */
struct blocks {
    int counts[MAX_RANKS], places[MAX_RANKS];
    int *data;
};

/* The same either way round, as an all-to-all in place needs. */
static int count_between(int one, int other)
{
    return call.count / call.size * (call.uneven ? (call.seed + one + other) % 3 : 2) / 2;
}

static struct blocks blocks_with(int owner)
{
    struct blocks blocks;
    int end = 0;
    for (int peer = 0; peer < call.size; peer++) {
        blocks.counts[peer] = count_between(owner, peer);
        blocks.places[peer] = end;
        end += blocks.counts[peer] + call.uneven;
    }
    blocks.data = new_ints(end * call.stride);
    return blocks;
}

static int *block_at(const struct blocks *blocks, int peer)
{
    return blocks->data + blocks->places[peer] * call.stride;
}

static void fill_blocks(struct blocks *blocks)
{
    for (int to = 0; to < call.size; to++)
        fill(blocks->data, blocks->places[to], blocks->counts[to], seed_of(call.rank, to));
}

static void expect_blocks(const struct blocks *blocks, int to)
{
    for (int from = 0; from < call.size; from++) {
        EXPECT_PATTERN(block_at(blocks, from), blocks->counts[from], call.stride,
                       seed_of(from, to));
        EXPECT(!call.uneven || block_at(blocks, from)[blocks->counts[from] * call.stride] == -1);
    }
}

static void barrier(void)
{
    COLLECTIVE(MPI_Barrier, MPI_Ibarrier, call.comm);
}

static void bcast(void)
{
    int *data = new_ints(call.count * call.stride);
    fill(data, 0, call.rank == call.root ? call.count : 0, call.seed);
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, data, call.count, call.type, call.root, call.comm);
    EXPECT_PATTERN(data, call.count, call.stride, call.seed);
}

static void gather(void)
{
    bool all = below(2), receives = all || call.rank == call.root;
    struct blocks in = blocks_with(call.root);
    int count = in.counts[call.rank], seed = seed_of(call.rank, call.root);
    const void *out = call.in_place && receives ? MPI_IN_PLACE : new_pattern(count, seed);
    fill(in.data, in.places[call.rank], out == MPI_IN_PLACE ? count : 0, seed);
    if (all && call.uneven)
        COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, out, count, MPI_INT, in.data, in.counts,
                   in.places, call.type, call.comm);
    else if (all)
        COLLECTIVE(MPI_Allgather, MPI_Iallgather, out, count, MPI_INT, in.data, count, call.type,
                   call.comm);
    else if (call.uneven)
        COLLECTIVE(MPI_Gatherv, MPI_Igatherv, out, count, MPI_INT, in.data, in.counts, in.places,
                   call.type, call.root, call.comm);
    else
        COLLECTIVE(MPI_Gather, MPI_Igather, out, count, MPI_INT, in.data, count, call.type,
                   call.root, call.comm);
    if (receives)
        expect_blocks(&in, call.root);
}

static void scatter(void)
{
    struct blocks out = blocks_with(call.root);
    int count = out.counts[call.rank];
    void *in = call.in_place && call.rank == call.root ? MPI_IN_PLACE : new_ints(count);
    fill_blocks(&out);
    if (call.uneven)
        COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, out.data, out.counts, out.places, call.type, in,
                   count, MPI_INT, call.root, call.comm);
    else
        COLLECTIVE(MPI_Scatter, MPI_Iscatter, out.data, count, call.type, in, count, MPI_INT,
                   call.root, call.comm);
    if (in != MPI_IN_PLACE)
        EXPECT_PATTERN(in, count, 1, seed_of(call.root, call.rank));
}

static void alltoall(void)
{
    struct blocks out = blocks_with(call.rank), in = call.in_place ? out : blocks_with(call.rank);
    const void *source = call.in_place ? MPI_IN_PLACE : out.data;
    fill_blocks(&out);
    if (call.uneven)
        COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, source, out.counts, out.places, call.type,
                   in.data, in.counts, in.places, call.type, call.comm);
    else
        COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, source, out.counts[0], call.type, in.data,
                   in.counts[0], call.type, call.comm);
    expect_blocks(&in, call.rank);
}

static int operand(int owner, int index)
{
    return pattern(seed_of(owner, 0), index) % (MODULUS * MODULUS);
}

struct operands {
    const void *out;
    int *in;
};

static struct operands new_operands(int count, bool in_place)
{
    call.op = call.stride > 1 ? composition : (MPI_Op[]){composition, MPI_SUM, MPI_BXOR}[below(3)];
    int *out = new_ints(count * call.stride);
    for (int i = 0; i < count; i++)
        out[i * call.stride] = operand(call.rank, i);
    return in_place ? (struct operands){MPI_IN_PLACE, out}
                    : (struct operands){out, new_ints(count * call.stride)};
}

/* The result holds `count` items from number `first` on, of the first `ranks` ranks combined. */
static void expect_reduced(const int *result, int first, int count, int ranks)
{
    for (int i = 0; i < count && ranks > 0; i++) {
        int wanted = operand(0, first + i);
        for (int owner = 1; owner < ranks; owner++) {
            int next = operand(owner, first + i);
            wanted = call.op == MPI_SUM    ? wanted + next
                     : call.op == MPI_BXOR ? wanted ^ next
                                           : compose(wanted, next);
        }
        EXPECT_EQ(result[i * call.stride], wanted);
    }
}

static void reduce(void)
{
    bool is_root = call.rank == call.root;
    struct operands data = new_operands(call.count, call.in_place && is_root);
    COLLECTIVE(MPI_Reduce, MPI_Ireduce, data.out, data.in, call.count, call.type, call.op,
               call.root, call.comm);
    expect_reduced(data.in, 0, call.count, is_root ? call.size : 0);
}

static void allreduce(void)
{
    struct operands data = new_operands(call.count, call.in_place);
    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, data.out, data.in, call.count, call.type, call.op,
               call.comm);
    expect_reduced(data.in, 0, call.count, call.size);
}

static void scan(void)
{
    struct operands data = new_operands(call.count, call.in_place);
    bool inclusive = below(2);
    if (inclusive)
        COLLECTIVE(MPI_Scan, MPI_Iscan, data.out, data.in, call.count, call.type, call.op,
                   call.comm);
    else
        COLLECTIVE(MPI_Exscan, MPI_Iexscan, data.out, data.in, call.count, call.type, call.op,
                   call.comm);
    expect_reduced(data.in, 0, call.count, call.rank + inclusive);
}

static void reduce_scatter(void)
{
    int counts[MAX_RANKS], total = 0, first = 0;
    for (int peer = 0; peer < call.size; peer++) {
        first = peer == call.rank ? total : first;
        total += counts[peer] = count_between(0, peer);
    }
    struct operands data = new_operands(total, call.in_place);
    COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, data.out, data.in, counts, call.type,
               call.op, call.comm);
    expect_reduced(data.in, first, count_between(0, call.rank), call.size);
}

/* Every rank draws the same numbers here, whichever part of a split it is in. */
static void choose_arguments(MPI_Comm comm)
{
    call.comm = comm;
    MPI_Comm_rank(comm, &call.rank);
    MPI_Comm_size(comm, &call.size);
    call.root = below(MAX_RANKS) % call.size;
    call.seed = below(1000);
    call.count = any_count(below(6) ? MAX_INTS / 64 : MAX_INTS);
    call.in_place = below(3) == 0;
    call.uneven = below(2);
    call.stride = below(3) ? 1 : 2;
    call.type = call.stride == 1 ? MPI_INT : spaced_int;
    form = below(2) ? BLOCKING : below(FORMS);
}

/* While one rank sleeps, the others run ahead: round a board's ring of slots, or its outbox. */
static void burst(void)
{
    void (*make_call)(void) = (void (*[])(void)){bcast, scatter, reduce}[below(3)];
    bool is_large = below(2);
    call.count = is_large ? MAX_INTS / 8 + below(MAX_INTS / 8) : below(30);
    form = BLOCKING;
    if (below(size) == rank)
        usleep(5000);
    for (int repeats = is_large ? 10 : 300; repeats--; call.seed++)
        make_call();
}

void run_round(void)
{
    static void (*const calls[])(void) = {barrier, bcast,     gather, scatter,       alltoall,
                                          reduce,  allreduce, scan,   reduce_scatter};
    EXPECT(size <= MAX_RANKS);
    MPI_Comm part;
    MPI_Comm_split(WORLD, privately_below(1 + below(2)), privately_below(size), &part);
    MPI_Op_create(compose_all, false, &composition);
    for (int i = 0; i < CALLS; i++) {
        choose_arguments(below(2) ? WORLD : part);
        (below(2 * CALLS) ? calls[below(COUNT_OF(calls))] : burst)();
    }
    MPI_Op_free(&composition);
    MPI_Comm_free(&part);
}
