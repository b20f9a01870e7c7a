/* A correct program, for leak_checkers.sh. Each argument names a bug to plant in it. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

enum {
    COUNT = 6
};

static int rank, size, enough[2 * COUNT];
static MPI_Datatype every_other;

static void exchange(void *out, MPI_Datatype out_type, void *in, MPI_Datatype in_type)
{
    MPI_Sendrecv(out, out_type == MPI_INT ? COUNT : 1, out_type, (rank + 1) % size, 0, in,
                 in_type == MPI_INT ? COUNT : 1, in_type, MPI_ANY_SOURCE, 0, WORLD,
                 MPI_STATUS_IGNORE);
}

static void receive_large_message_late(void)
{
    static char large[20000];
    if (rank == 1)
        MPI_Send(large, sizeof large, MPI_CHAR, 0, 1, WORLD);
    if (rank == 0) {
        MPI_Probe(1, 1, WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(large, sizeof large, MPI_CHAR, 1, 1, WORLD, MPI_STATUS_IGNORE);
    }
}

/* The answer comes in the shared memory that the question went in. */
static void answer_unset_data(void)
{
    const int large = 50000;
    char *data = malloc(large);
    if (rank == 0)
        MPI_Send(data, large, MPI_CHAR, 1, 2, WORLD);
    if (rank < 2)
        MPI_Recv(data, large, MPI_CHAR, !rank, 2, WORLD, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Send(memset(data, 0, large), large, MPI_CHAR, 0, 2, WORLD);
    if (rank == 0 && data[large / 2] != 0)
        abort();
    free(data);
}

/* Data that is never set may travel, as padding does, and must not taint what follows it. */
static void be_correct(void)
{
    for (int i = 0; i < 4; i++) {
        int *out = i % 2 ? calloc(COUNT, sizeof *out) : malloc(COUNT * sizeof *out);
        int *in = malloc(size * sizeof(int[COUNT]));
        MPI_Comm comm;
        MPI_Comm_split(WORLD, 0, i % 2 ? rank : -rank, &comm);
        exchange(out, MPI_INT, in, MPI_INT);
        MPI_Allgather(out, COUNT, MPI_INT, in, COUNT, MPI_INT, comm);
        for (int j = 0; i % 2 && j < size * COUNT; j++)
            if (in[j] != 0)
                abort();
        MPI_Comm_free(&comm);
        free(in);
        free(out);
    }
    MPI_Info hardware;
    MPI_Get_hw_resource_info(&hardware);
    MPI_Info_free(&hardware);
}

/* Each of these gets room for one int less than it uses. */

static void short_send(int *ints)
{
    exchange(ints + COUNT - 1, MPI_INT, enough, MPI_INT);
}

static void short_receive(int *ints)
{
    exchange(enough, MPI_INT, ints + COUNT - 1, MPI_INT);
}

static void short_vector_send(int *ints)
{
    exchange(ints, every_other, enough, MPI_INT);
}

static void short_vector_receive(int *ints)
{
    exchange(enough, MPI_INT, ints, every_other);
}

static void short_broadcast(int *ints)
{
    MPI_Bcast(rank ? ints + COUNT - 1 : enough, COUNT, MPI_INT, 0, WORLD);
}

static void short_operand(int *ints)
{
    MPI_Reduce(rank ? enough : ints + COUNT - 1, enough + COUNT, COUNT, MPI_INT, MPI_SUM, 0, WORLD);
}

static void short_result(int *ints)
{
    MPI_Allreduce(enough, ints + COUNT - 1, COUNT, MPI_INT, MPI_SUM, WORLD);
}

static void leak(int *ints)
{
    for (int i = 0; i < 9; i++)
        *ints = !malloc(77); // NOLINT(clang-analyzer-unix.Malloc)
}

#define BUG(name) {#name, name}

static const struct {
    const char *name;
    void (*commit)(int *ints);
} bugs[] = {
    BUG(short_send),      BUG(short_receive), BUG(short_vector_send), BUG(short_vector_receive),
    BUG(short_broadcast), BUG(short_operand), BUG(short_result),      BUG(leak)};

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    MPI_Type_vector(COUNT, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    be_correct();
    receive_large_message_late();
    if (!getenv("UCX_TLS")) /* over TCP, valgrind objects to unset bytes in a system call */
        answer_unset_data();
    for (int word = 1; word < argc; word++) {
        int *ints = calloc(2 * COUNT - 2, sizeof *ints);
        for (size_t i = 0; i < sizeof bugs / sizeof *bugs; i++)
            if (strcmp(argv[word], bugs[i].name) == 0)
                bugs[i].commit(ints);
        free(ints);
    }
    MPI_Type_free(&every_other);
    return MPI_Finalize();
}
