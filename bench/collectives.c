/* The collective rows. Where a rank has a block for each peer, the blocks together make `size`. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

#define ROOT 0

/* The blocks of the current row: all alike, or for a v form of two sizes in turn. */
static int *counts, *starts;
static int block;

static void lay_out(int unevenness)
{
    block = size / ranks < 8 ? 8 : size / ranks;
    if (!counts) {
        counts = malloc(ranks * sizeof *counts);
        starts = malloc(ranks * sizeof *starts);
    }
    for (int peer = 0, start = 0; peer < ranks; start += counts[peer++]) {
        counts[peer] = block - peer % 2 * block * unevenness / 4;
        starts[peer] = start;
    }
}

static void even(void)
{
    lay_out(0);
}

static void uneven(void)
{
    lay_out(1);
}

static int is_uneven(void)
{
    return counts[0] != counts[1];
}

static void check_blocks(void)
{
    for (int peer = 0; peer < ranks; peer++)
        check_payload(received + starts[peer], counts[peer], peer);
}

static void barrier(void)
{
    MPI_Barrier(WORLD);
}

static void bcast(void)
{
    if (rank == ROOT)
        write_payload(received, size, ROOT);
    MPI_Bcast(received, size, MPI_BYTE, ROOT, WORLD);
    if (rank != ROOT)
        check_payload(received, size, ROOT);
}

static void sum(int for_all)
{
    double *in = (double *)sent;
    double *out = (double *)received;
    int count = size / 8;
    double value = round_number;
    for (int i = 0; i < count; i++)
        in[i] = value;
    if (for_all)
        MPI_Allreduce(in, out, count, MPI_DOUBLE, MPI_SUM, WORLD);
    else
        MPI_Reduce(in, out, count, MPI_DOUBLE, MPI_SUM, ROOT, WORLD);
    if (for_all || rank == ROOT)
        check(out[0] == value * ranks && memcmp(out, out + 1, (count - 1) * sizeof *out) == 0);
}

static void reduce(void)
{
    sum(0);
}

static void allreduce(void)
{
    sum(1);
}

static void gather(void)
{
    write_payload(sent, counts[rank], rank);
    if (is_uneven())
        MPI_Gatherv(sent, counts[rank], MPI_BYTE, received, counts, starts, MPI_BYTE, ROOT, WORLD);
    else
        MPI_Gather(sent, block, MPI_BYTE, received, block, MPI_BYTE, ROOT, WORLD);
    if (rank == ROOT)
        check_blocks();
}

static void scatter(void)
{
    for (int peer = 0; peer < ranks && rank == ROOT; peer++)
        write_payload(sent + starts[peer], counts[peer], peer);
    if (is_uneven())
        MPI_Scatterv(sent, counts, starts, MPI_BYTE, received, counts[rank], MPI_BYTE, ROOT, WORLD);
    else
        MPI_Scatter(sent, block, MPI_BYTE, received, block, MPI_BYTE, ROOT, WORLD);
    check_payload(received, counts[rank], rank);
}

static void allgather(void)
{
    write_payload(sent, counts[rank], rank);
    if (is_uneven())
        MPI_Allgatherv(sent, counts[rank], MPI_BYTE, received, counts, starts, MPI_BYTE, WORLD);
    else
        MPI_Allgather(sent, block, MPI_BYTE, received, block, MPI_BYTE, WORLD);
    check_blocks();
}

/* In the v form, a rank sends its own size of block to everyone. */
static int *own_counts, *own_starts;

static void uneven_to_all(void)
{
    uneven();
    if (!own_counts) {
        own_counts = malloc(ranks * sizeof *own_counts);
        own_starts = malloc(ranks * sizeof *own_starts);
    }
    for (int peer = 0; peer < ranks; peer++) {
        own_counts[peer] = counts[rank];
        own_starts[peer] = peer * counts[rank];
    }
}

static void alltoall(void)
{
    write_payload(sent, ranks * counts[rank], rank);
    if (is_uneven())
        MPI_Alltoallv(sent, own_counts, own_starts, MPI_BYTE, received, counts, starts, MPI_BYTE,
                      WORLD);
    else
        MPI_Alltoall(sent, block, MPI_BYTE, received, block, MPI_BYTE, WORLD);
    check_blocks();
}

static void split(void)
{
    MPI_Comm half;
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Comm_free(&half);
}

static void duplicate(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Comm_free(&copy);
}

const struct row collective_rows[] = {
    {"barrier", barrier, 0, NULL},
    {"bcast", bcast, MAX_SIZE, NULL},
    {"reduce", reduce, MAX_SIZE, NULL},
    {"allreduce", allreduce, MAX_SIZE, NULL},
    {"gather", gather, MAX_SIZE, even},
    {"gatherv", gather, MAX_SIZE, uneven},
    {"scatter", scatter, MAX_SIZE, even},
    {"scatterv", scatter, MAX_SIZE, uneven},
    {"allgather", allgather, MAX_SIZE, even},
    {"allgatherv", allgather, MAX_SIZE, uneven},
    {"alltoall", alltoall, MAX_SIZE, even},
    {"alltoallv", alltoall, MAX_SIZE, uneven_to_all},
    {"split", split, 0, NULL},
    {"dup", duplicate, 0, NULL},
    {0},
};
