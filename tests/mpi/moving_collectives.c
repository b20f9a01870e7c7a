/* Bcast, Gather, Scatter, Allgather and Alltoall, in every form, by every algorithm. */
#include "test.h"

/* Inline in a slot, in an outbox, over one chunk, and beyond a whole post. */
static const int block_counts[] = {0, 1, 100, 20000, 150000};

/* The variant under test. The side with a block for each rank is spaced if `stride` is 2. */
static int count, stride, root;
static bool varies, in_place;
static int *counts, *starts;
static MPI_Datatype type;

/* In the v forms the blocks differ in size, lie in reverse order, and one may be empty. */
static int *lay_out_blocks(int shift)
{
    counts = new_ints(size);
    starts = new_ints(size);
    for (int peer = 0; peer < size; peer++) {
        counts[peer] = varies ? count * ((peer + shift + 1) % 3) / 2 : count;
        starts[peer] = (varies ? size - 1 - peer : peer) * count;
    }
    return new_ints(size * count * stride);
}

static void fill_block(int *all, int peer, int seed)
{
    for (int i = 0; i < counts[peer]; i++)
        all[(starts[peer] + i) * stride] = pattern(seed, i);
}

static void expect_blocks(const int *all, int seed_of_first)
{
    for (int peer = 0; peer < size; peer++) {
        EXPECT_PATTERN(all + starts[peer] * stride, counts[peer], stride, seed_of_first + peer);
        if (counts[peer] < count)
            EXPECT_EQ(all[(starts[peer] + counts[peer]) * stride], -1);
    }
}

static void bcast(void)
{
    int *data = rank == root ? new_pattern(count, root) : new_ints(count * stride);
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, data, count, rank == root ? MPI_INT : type, root, WORLD);
    EXPECT_PATTERN(data, count, rank == root ? 1 : stride, root);
}

static void gather(bool for_all)
{
    int *all = lay_out_blocks(0);
    int own = counts[rank];
    void *mine = new_pattern(own, rank);
    if (in_place && (for_all || rank == root)) {
        fill_block(all, rank, rank);
        mine = MPI_IN_PLACE;
    }
    if (for_all && varies)
        COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, mine, own, MPI_INT, all, counts, starts, type,
                   WORLD);
    else if (for_all)
        COLLECTIVE(MPI_Allgather, MPI_Iallgather, mine, own, MPI_INT, all, count, type, WORLD);
    else if (varies)
        COLLECTIVE(MPI_Gatherv, MPI_Igatherv, mine, own, MPI_INT, all, counts, starts, type, root,
                   WORLD);
    else
        COLLECTIVE(MPI_Gather, MPI_Igather, mine, own, MPI_INT, all, count, type, root, WORLD);
    if (for_all || rank == root)
        expect_blocks(all, 0);
}

static void scatter(void)
{
    int *all = lay_out_blocks(0);
    int own = counts[rank];
    for (int peer = 0; rank == root && peer < size; peer++)
        fill_block(all, peer, peer);
    void *mine = in_place && rank == root ? MPI_IN_PLACE : new_ints(own);
    if (varies)
        COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, all, counts, starts, type, mine, own, MPI_INT, root,
                   WORLD);
    else
        COLLECTIVE(MPI_Scatter, MPI_Iscatter, all, count, type, mine, own, MPI_INT, root, WORLD);
    if (mine != MPI_IN_PLACE)
        EXPECT_PATTERN(mine, own, 1, rank);
}

static void alltoallw(const void *out, int *in)
{
    int *byte_starts = new_ints(size);
    MPI_Datatype *types = malloc(size * sizeof *types);
    for (int peer = 0; peer < size; peer++) {
        byte_starts[peer] = starts[peer] * stride * (int)sizeof(int);
        types[peer] = type;
    }
    COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, out, counts, byte_starts, types, in, counts,
               byte_starts, types, WORLD);
    free(types);
}

static void alltoall(void)
{
    int *in = lay_out_blocks(rank);
    int *filled = in_place ? in : lay_out_blocks(rank);
    for (int peer = 0; peer < size; peer++)
        fill_block(filled, peer, peer * size + rank);
    const void *out = in_place ? MPI_IN_PLACE : filled;
    if (!varies)
        COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, out, count, type, in, count, type, WORLD);
    else if (stride == 1)
        COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, out, counts, starts, type, in, counts, starts,
                   type, WORLD);
    else
        alltoallw(out, in);
    expect_blocks(in, rank * size);
}

static void large_count_form_agrees(void)
{
    MPI_Count *wide_counts = malloc(size * sizeof *wide_counts);
    MPI_Aint *wide_starts = malloc(size * sizeof *wide_starts);
    int *all = new_ints(size);
    for (int peer = 0; peer < size; peer++) {
        wide_counts[peer] = 1;
        wide_starts[peer] = size - 1 - peer;
    }
    MPI_Allgatherv_c(&rank, 1, MPI_INT, all, wide_counts, wide_starts, MPI_INT, WORLD);
    for (int peer = 0; peer < size; peer++)
        EXPECT_EQ(all[size - 1 - peer], peer);
    free(wide_counts);
    free(wide_starts);
}

/* Each rank has one block, of a length of its own, so writers differ in pieces and in rounds. */
static void sparse_alltoall(void)
{
    int *out_counts = new_ints(size), *in_counts = new_ints(size), *places = new_ints(size);
    for (int peer = 0; peer < size; peer++) {
        out_counts[peer] = peer == right ? 3 + rank % 3 * 140000 : 0;
        in_counts[peer] = peer == left ? 3 + left % 3 * 140000 : 0;
        places[peer] = 0;
    }
    int *in = new_ints(in_counts[left] + 1);
    MPI_Alltoallv(new_pattern(out_counts[right], rank), out_counts, places, MPI_INT, in, in_counts,
                  places, MPI_INT, WORLD);
    EXPECT_PATTERN(in, in_counts[left], 1, left);
    EXPECT_EQ(in[in_counts[left]], -1);
}

/* Whichever way a block of its size goes, the receiver learns that size. */
static void a_long_block_is_truncated(int length)
{
    int last = size - 1;
    int *all = new_ints(size + 1), *data = new_pattern(length * size, 0);
    int *lengths = new_ints(size), *places = new_ints(size);
    for (int peer = 0; peer < size; peer++) {
        lengths[peer] = peer == last ? length : 1;
        places[peer] = peer * length;
    }
    char text[64];
    snprintf(text, sizeof text, "sends %zu bytes", length * sizeof(int));
    MPI_Comm comm;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int errors[2];
    errors[0] = MPI_Gather(data, lengths[rank], MPI_INT, all, 1, MPI_INT, 0, comm);
    errors[1] = MPI_Scatterv(data, lengths, places, MPI_INT, all, 1, MPI_INT, 0, comm);
    for (int i = 0; i < 2; i++) {
        if (rank == i * last)
            EXPECT_ERROR(errors[i], MPI_ERR_TRUNCATE, text);
        else
            EXPECT_EQ(errors[i], MPI_SUCCESS);
    }
    EXPECT_EQ(all[size], -1);
    MPI_Comm_free(&comm);
}

/* Many more than the ring of slots holds, from two boards into one outbox. */
static void writers_run_ahead_safely(void)
{
    MPI_Comm comms[2] = {WORLD};
    MPI_Comm_dup(WORLD, &comms[1]);
    for (int round = 0; round < 1000; round++) {
        int length = 1 + round * round % 9000;
        int *data = rank == 0 ? new_pattern(length, round) : new_ints(length);
        MPI_Bcast(data, length, MPI_INT, 0, comms[round % 3 == 0]);
        EXPECT_PATTERN(data, length, 1, round);
        release_arrays();
    }
    MPI_Comm_free(&comms[1]);
}

void run_tests(void)
{
    for (int i = 0; i < COUNT_OF(block_counts); i++) {
        for (int variant = 0; variant < 8 * FORMS; variant++) {
            count = block_counts[i];
            stride = 1 + variant % 2;
            type = stride == 1 ? MPI_INT : spaced_int;
            varies = variant & 2;
            in_place = variant & 4;
            form = variant / 8;
            root = variant % size;
            if (form != BLOCKING && i == COUNT_OF(block_counts) - 1)
                continue;
            bcast();
            gather(false);
            gather(true);
            scatter();
            alltoall();
            release_arrays();
        }
    }
    large_count_form_agrees();
    sparse_alltoall();
    a_long_block_is_truncated(2);
    a_long_block_is_truncated(20000);
    writers_run_ahead_safely();
}
