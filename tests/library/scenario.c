/* Small jobs that end badly or run under strain, each chosen by name, for the scripts beside this.
 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, size, data[4];

static void bad_rank(void)
{
    MPI_Send(data, 1, MPI_INT, size, 0, WORLD);
}

static void truncated_in_waitall(void)
{
    MPI_Request requests[2];
    MPI_Send(data, 2, MPI_INT, rank, 0, WORLD);
    MPI_Irecv(data, 1, MPI_INT, rank, 0, WORLD, &requests[0]);
    MPI_Irecv(data + 1, 1, MPI_INT, rank, 1, WORLD, &requests[1]); /* never matched */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void after_finalize(void)
{
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Finalize();
    MPI_Barrier(copy);
}

static void other_collective(void)
{
    if (rank == 0)
        MPI_Bcast(data, 1, MPI_INT, 0, WORLD);
    else
        MPI_Barrier(WORLD);
}

static void other_root(void)
{
    MPI_Reduce(data, data + 1, 1, MPI_INT, MPI_SUM, rank == 2, WORLD);
}

static void other_operator(void)
{
    MPI_Reduce(data, data + 1, 1, MPI_INT, rank ? MPI_MAX : MPI_SUM, 0, WORLD);
}

static void other_count(void)
{
    MPI_Reduce(data, data + 2, rank ? 1 : 2, MPI_INT, MPI_SUM, 0, WORLD);
}

static void hang_up(void)
{
    raise(SIGHUP);
}

static void require(int condition)
{
    if (!condition)
        MPI_Abort(WORLD, 9);
}

/* Rank 1 sends small derived types, and rank 0 receives only once all have arrived. */
static void flood(int messages, int count, int synchronous)
{
    static int out[8192], in[8192];
    MPI_Request *requests = malloc(messages * sizeof *requests);
    MPI_Datatype every_other;
    MPI_Type_vector(count, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    for (int i = 0; i < messages && rank == 1; i++) {
        out[0] = i;
        if (synchronous)
            MPI_Issend(out, 1, every_other, 0, 0, WORLD, &requests[i]);
        else
            MPI_Isend(out, 1, every_other, 0, 0, WORLD, &requests[i]);
    }
    if (rank < 2)
        MPI_Sendrecv(NULL, 0, MPI_INT, !rank, 1, NULL, 0, MPI_INT, !rank, 1, WORLD,
                     MPI_STATUS_IGNORE);
    for (int i = 0; i < messages && rank == 0; i++) {
        MPI_Recv(in, count, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        require(in[0] == i);
    }
    if (rank == 1)
        MPI_Waitall(messages, requests, MPI_STATUSES_IGNORE);
    MPI_Type_free(&every_other);
    free(requests);
}

static void early_messages(void)
{
    flood(20000, 500, 0);
}

static void early_synchronous_messages(void)
{
    flood(20000, 2, 1);
}

static void all_to_all(void)
{
    enum {
        BLOCK = 10000
    };
    int *blocks = malloc(size * sizeof(int[BLOCK]));
    for (int i = 0; i < size * BLOCK; i++)
        blocks[i] = rank;
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INT, blocks, BLOCK, MPI_INT, WORLD);
    for (int i = 0; i < size * BLOCK; i++)
        require(blocks[i] == i / BLOCK);
    free(blocks);
}

#define SCENARIO(name) \
    {                  \
#name, name    \
    }

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(bad_rank),       SCENARIO(truncated_in_waitall),
    SCENARIO(after_finalize), SCENARIO(other_collective),
    SCENARIO(other_root),     SCENARIO(other_operator),
    SCENARIO(other_count),    SCENARIO(hang_up),
    SCENARIO(early_messages), SCENARIO(early_synchronous_messages),
    SCENARIO(all_to_all),
};

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) != 0)
            continue;
        MPI_Init(&argc, &argv);
        MPI_Comm_rank(WORLD, &rank);
        MPI_Comm_size(WORLD, &size);
        scenarios[i].run();
        MPI_Finalize();
        return 0;
    }
    return MPI_Comm_rank(WORLD, &rank); /* the scenario with no name: a call before MPI_Init */
}
