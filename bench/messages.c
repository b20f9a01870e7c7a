/* The point-to-point rows. Those for two ranks run on every pair at once. */
#include <stddef.h>

#include "bench.h"

#define EARLY 2000

static int partner(void)
{
    return (rank ^ 1) < ranks ? rank ^ 1 : MPI_PROC_NULL;
}

static void send_to(int peer)
{
    write_payload(sent, size, rank);
    MPI_Send(sent, size, MPI_BYTE, peer, 0, WORLD);
}

static int receive_from(int peer)
{
    MPI_Status status;
    MPI_Recv(received, size, MPI_BYTE, peer, 0, WORLD, &status);
    if (peer != MPI_PROC_NULL)
        check_payload(received, size, status.MPI_SOURCE);
    return status.MPI_SOURCE;
}

static void pass(int first, int from, int to)
{
    if (first)
        send_to(to);
    receive_from(from);
    if (!first)
        send_to(to);
}

/* A round trip. */
static void ping_pong(void)
{
    pass(rank % 2 == 0, partner(), partner());
}

/* One lap of a token. */
static void ring(void)
{
    pass(rank == 0, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
}

/* An empty message from the odd rank of each pair to the even one, or the other way. */
static void signal_partner(int from_odd)
{
    if (rank % 2 == from_odd)
        MPI_Send(NULL, 0, MPI_BYTE, partner(), EARLY, WORLD);
    else
        MPI_Recv(NULL, 0, MPI_BYTE, partner(), EARLY, WORLD, MPI_STATUS_IGNORE);
}

static void burst(int count, int early)
{
    static MPI_Request requests[EARLY];
    static MPI_Status statuses[EARLY];
    if (partner() == MPI_PROC_NULL)
        return;
    for (int i = 0; i < count && rank % 2 == 0; i++) {
        write_payload(sent + i * size, size, i);
        MPI_Isend(sent + i * size, size, MPI_BYTE, partner(), i, WORLD, &requests[i]);
    }
    if (early)
        signal_partner(0);
    for (int i = 0; i < count && rank % 2; i++) {
        int tag = early ? count - 1 - i : i;
        MPI_Irecv(received + tag * size, size, MPI_BYTE, partner(), tag, WORLD, &requests[i]);
    }
    MPI_Waitall(count, requests, statuses);
    for (int i = 0; i < count && rank % 2; i++)
        check_payload(received + i * size, size, i);
    signal_partner(1);
}

static void window(void)
{
    burst(WINDOW, 0);
}

/* Messages that have all arrived before any receive is posted, taken last first. */
static void early(void)
{
    burst(EARLY, 1);
}

static void halo(void)
{
    int peers[] = {(rank + ranks - 1) % ranks, (rank + 1) % ranks};
    MPI_Request requests[4];
    MPI_Status statuses[4];
    write_payload(sent, 2 * size, rank);
    for (int i = 0; i < 2; i++)
        MPI_Irecv(received + i * size, size, MPI_BYTE, peers[i], i, WORLD, &requests[i]);
    for (int i = 0; i < 2; i++)
        MPI_Isend(sent + i * size, size, MPI_BYTE, peers[i], 1 - i, WORLD, &requests[2 + i]);
    MPI_Waitall(4, requests, statuses);
    for (int i = 0; i < 2; i++)
        check_payload(received + i * size, size, peers[i]);
}

/* A task for each worker, and their results in whatever order they come. */
static void workers(void)
{
    if (rank != 0) {
        pass(0, 0, 0);
        return;
    }
    for (int worker = 1; worker < ranks; worker++)
        send_to(worker);
    for (int worker = 1; worker < ranks; worker++)
        receive_from(MPI_ANY_SOURCE);
}

/* The derived type of the current row, of which every `stride`th double is checked. */
static struct {
    MPI_Datatype type;
    int count, span, stride;
} derived;

void free_derived_type(void)
{
    if (derived.count)
        MPI_Type_free(&derived.type);
}

static void adopt(MPI_Datatype type, int count, int span, int stride)
{
    free_derived_type();
    MPI_Type_commit(&type);
    derived.type = type;
    derived.count = count;
    derived.span = span;
    derived.stride = stride;
}

static void make_vector(void)
{
    MPI_Datatype type;
    MPI_Type_vector(size / 8, 1, 2, MPI_DOUBLE, &type);
    adopt(type, 1, size / 8 * 2, 2);
}

/* The left half of a matrix that is 16 doubles wide. */
static void make_subarray(void)
{
    int rows = (size + 63) / 64;
    MPI_Datatype type;
    MPI_Type_create_subarray(2, (int[]){rows, 16}, (int[]){rows, size < 64 ? size / 8 : 8},
                             (int[]){0, 0}, MPI_ORDER_C, MPI_DOUBLE, &type);
    adopt(type, 1, rows * 16, 16);
}

static void make_struct(void)
{
    struct particle {
        double mass;
        int id;
        double charge;
        char kind;
    };
    MPI_Aint places[] = {offsetof(struct particle, mass), offsetof(struct particle, id),
                         offsetof(struct particle, charge), offsetof(struct particle, kind)};
    MPI_Datatype types[] = {MPI_DOUBLE, MPI_INT, MPI_DOUBLE, MPI_CHAR};
    MPI_Datatype type;
    MPI_Type_create_struct(4, (int[]){1, 1, 1, 1}, places, types, &type);
    int count = (size + 20) / 21;
    adopt(type, count, count * 4, 4);
}

static void derived_ping_pong(void)
{
    double *out = (double *)sent;
    double *in = (double *)received;
    for (int turn = 0; turn < 2 && partner() != MPI_PROC_NULL; turn++) {
        if (turn == rank % 2) {
            for (int i = 0; i < derived.span; i += derived.stride)
                out[i] = round_number;
            MPI_Send(out, derived.count, derived.type, partner(), 0, WORLD);
            continue;
        }
        MPI_Recv(in, derived.count, derived.type, partner(), 0, WORLD, MPI_STATUS_IGNORE);
        int right = 1;
        for (int i = 0; i < derived.span; i += derived.stride)
            right &= in[i] == round_number;
        check(right);
    }
}

const struct row message_rows[] = {
    {"pingpong", ping_pong, MAX_SIZE, NULL},
    {"window", window, BUFFER_SIZE / WINDOW, NULL},
    {"ring", ring, MAX_SIZE, NULL},
    {"halo", halo, MAX_SIZE, NULL},
    {"workers", workers, MAX_SIZE, NULL},
    {"early", early, BUFFER_SIZE / EARLY, NULL},
    {"vector", derived_ping_pong, MAX_SIZE, make_vector},
    {"subarray", derived_ping_pong, MAX_SIZE, make_subarray},
    {"struct", derived_ping_pong, MAX_SIZE, make_struct},
    {0},
};
