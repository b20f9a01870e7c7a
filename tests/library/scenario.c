/* Small jobs that end badly or run under strain, each chosen by name, for the scripts beside this.
 */
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, size;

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
    static int in[8192];
    int *out = calloc(messages + 2 * count, sizeof *out);
    for (int i = 0; i < messages; i++)
        out[i] = i;
    MPI_Request *requests = malloc(messages * sizeof *requests);
    MPI_Datatype every_other;
    MPI_Type_vector(count, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    for (int i = 0; i < messages && rank == 1; i++) {
        if (synchronous)
            MPI_Issend(&out[i], 1, every_other, 0, 0, WORLD, &requests[i]);
        else
            MPI_Isend(&out[i], 1, every_other, 0, 0, WORLD, &requests[i]);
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
    free(out);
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

#define SCENARIO(name) {#name, name}

static const struct {
    const char *name;
    void (*run)(void);
} scenarios[] = {
    SCENARIO(hang_up),
    SCENARIO(early_messages),
    SCENARIO(early_synchronous_messages),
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
    return 2;
}
