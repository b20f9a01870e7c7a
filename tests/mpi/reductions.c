/* Reductions and scans, in every form, by every algorithm, combine in rank order. */
#include "test.h"

static const int vector_counts[] = {0, 1, 7, 5000, 140001};

/* The variant under test. */
static int count, stride, root;
static bool in_place;
static MPI_Op op;
static MPI_Datatype type;

/* Joins two maps x -> a x + b, each packed into an int. The order matters. */
static int compose(int first, int second)
{
    int a = first >> 8 & 0xff, b = first & 0xff, c = second >> 8 & 0xff, d = second & 0xff;
    return (a * c % 251) << 8 | (b * c + d) % 251;
}

static void compose_all(void *in, void *inout, int *length, MPI_Datatype *datatype)
{
    int step = *datatype == MPI_INT ? 1 : 2;
    for (int i = 0; i < *length * step; i += step)
        ((int *)inout)[i] = compose(((int *)in)[i], ((int *)inout)[i]);
}

static int *new_input(int items)
{
    int *data = new_ints(items * stride);
    for (int i = 0; i < items; i++)
        data[i * stride] = pattern(rank + 1, i);
    return data;
}

static void expect_result(const int *data, int first, int items, int contributors)
{
    for (int i = 0; i < items && contributors; i++) {
        int wanted = pattern(1, first + i);
        for (int peer = 1; peer < contributors; peer++) {
            int next = pattern(peer + 1, first + i);
            wanted = op == MPI_SUM ? wanted + next : compose(wanted, next);
        }
        EXPECT_EQ(data[i * stride], wanted);
        if (stride == 2)
            EXPECT_EQ(data[i * stride + 1], -1);
    }
}

static void reduce_whole_vectors(void)
{
    for (int call = 0; call < 4; call++) {
        bool shares_buffer = in_place && (call != 0 || rank == root);
        int *out = shares_buffer ? new_input(count) : new_ints(count * stride);
        const void *in = shares_buffer ? MPI_IN_PLACE : new_input(count);
        if (call == 0)
            COLLECTIVE(MPI_Reduce, MPI_Ireduce, in, rank == root ? out : NULL, count, type, op,
                       root, WORLD);
        else if (call == 1)
            COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, in, out, count, type, op, WORLD);
        else if (call == 2)
            COLLECTIVE(MPI_Scan, MPI_Iscan, in, out, count, type, op, WORLD);
        else
            COLLECTIVE(MPI_Exscan, MPI_Iexscan, in, out, count, type, op, WORLD);
        int contributors[] = {rank == root ? size : 0, size, rank + 1, rank};
        expect_result(out, 0, count, contributors[call]);
    }
}

static void reduce_scatter(bool varies)
{
    int *counts = new_ints(size), total = 0, first = 0;
    for (int peer = 0; peer < size; total += counts[peer++]) {
        counts[peer] = (count + size - 1) / size * (varies ? (peer + 1) % 3 : 1);
        first = peer == rank ? total : first;
    }
    int *out = in_place ? new_input(total) : new_ints(counts[rank] * stride);
    const void *in = in_place ? MPI_IN_PLACE : new_input(total);
    if (varies)
        COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, type, op, WORLD);
    else
        COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, in, out, counts[0], type,
                   op, WORLD);
    expect_result(out, first, counts[rank], size);
}

static void all_ranks_get_the_same_bits(int items)
{
    double *sums = malloc(2 * items * sizeof *sums), *roots = sums + items;
    for (int i = 0; i < items; i++)
        sums[i] = 1.0 / (3 + rank + i) * (rank % 2 ? 1e9 : 1);
    MPI_Allreduce(MPI_IN_PLACE, sums, items, MPI_DOUBLE, MPI_SUM, WORLD);
    memcpy(roots, sums, items * sizeof *sums);
    MPI_Bcast(roots, items, MPI_DOUBLE, 0, WORLD);
    for (int i = 0; i < items; i++)
        EXPECT(sums[i] == roots[i]);
    free(sums);
}

/* The pair has padding, and the winning value is tied between ranks. */
static void location_of_minimum(int items)
{
    struct {
        double value;
        int index;
    } *pairs = malloc(items * sizeof *pairs);
    for (int i = 0; i < items; i++) {
        pairs[i].value = rank >= i % size ? -i : 1;
        pairs[i].index = rank;
    }
    MPI_Allreduce(MPI_IN_PLACE, pairs, items, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    for (int i = 0; i < items; i++)
        EXPECT(pairs[i].value == -i && pairs[i].index == i % size);
    free(pairs);
}

#define SHIFT 100000

static void add_shifted(void *in, void *inout, int *length, MPI_Datatype *)
{
    for (int i = SHIFT; i < SHIFT + *length; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

/* It has no gaps, but its data is far from its origin. */
static void type_that_starts_elsewhere(void)
{
    MPI_Type_create_indexed_block(1, 1, (int[]){SHIFT}, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add_shifted, true, &op);
    int *in = new_ints(SHIFT + size), *out = new_ints(SHIFT + 1);
    for (int i = 0; i < size; i++)
        in[SHIFT + i] = i + 1;
    MPI_Reduce(in, out, 1, type, op, 0, WORLD);
    EXPECT_EQ(out[SHIFT], rank == 0 ? size : -1);
    MPI_Reduce_scatter_block(in, out, 1, type, op, WORLD);
    EXPECT_EQ(out[SHIFT], size * (rank + 1));
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

void run_tests(void)
{
    MPI_Op composition;
    MPI_Op_create(compose_all, false, &composition);
    for (int i = 0; i < COUNT_OF(vector_counts); i++) {
        count = vector_counts[i];
        int forms = i == COUNT_OF(vector_counts) - 1 ? 1 : FORMS;
        for (int variant = 0; variant < 6 * forms; variant++) {
            op = variant % 3 ? composition : MPI_SUM;
            stride = variant % 3 == 2 ? 2 : 1;
            type = stride == 1 ? MPI_INT : spaced_int;
            in_place = variant / 3 % 2;
            form = variant / 6;
            root = variant % size;
            reduce_whole_vectors();
            reduce_scatter(false);
            reduce_scatter(true);
            release_arrays();
        }
        all_ranks_get_the_same_bits(count + 1);
        location_of_minimum(count + 1);
    }
    MPI_Op_free(&composition);
    type_that_starts_elsewhere();
}
