/* Nonblocking and persistent operations, scans, neighbours, synchronous sends and other calls. */
#include <string.h>

#include "bench.h"

static MPI_Request requests[WINDOW];
static MPI_Status statuses[WINDOW];

static void finish(int count)
{
    MPI_Waitall(count, requests, statuses);
}

static int block_size(void)
{
    return size / ranks < 8 ? 8 : size / ranks / 8 * 8;
}

static void ibarrier(void)
{
    MPI_Ibarrier(WORLD, requests);
    finish(1);
}

static void ibcast(void)
{
    if (rank == 0)
        write_payload(received, size, 0);
    MPI_Ibcast(received, size, MPI_BYTE, 0, WORLD, requests);
    finish(1);
    check_payload(received, size, 0);
}

static void write_terms(int count)
{
    for (int i = 0; i < count; i++)
        ((double *)sent)[i] = round_number;
}

static void check_sums(int count, int terms)
{
    const double *sums = (const double *)received;
    check(sums[0] == (double)round_number * terms &&
          memcmp(sums, sums + 1, (count - 1) * sizeof *sums) == 0);
}

static void iallreduce(void)
{
    write_terms(size / 8);
    MPI_Iallreduce(sent, received, size / 8, MPI_DOUBLE, MPI_SUM, WORLD, requests);
    finish(1);
    check_sums(size / 8, ranks);
}

static MPI_Op addition = MPI_OP_NULL;

static void add(void *terms, void *sums, int *count, MPI_Datatype *type)
{
    check(*type == MPI_DOUBLE);
    for (int i = 0; i < *count; i++)
        ((double *)sums)[i] += ((double *)terms)[i];
}

static void allreduce_by_users_operator(void)
{
    write_terms(size / 8);
    MPI_Allreduce(sent, received, size / 8, MPI_DOUBLE, addition, WORLD);
    check_sums(size / 8, ranks);
}

static void ialltoall(void)
{
    int block = block_size();
    write_payload(sent, ranks * block, rank);
    MPI_Ialltoall(sent, block, MPI_BYTE, received, block, MPI_BYTE, WORLD, requests);
    finish(1);
    for (int peer = 0; peer < ranks; peer++)
        check_payload(received + peer * block, block, peer);
}

static void scan(void)
{
    write_terms(size / 8);
    MPI_Scan(sent, received, size / 8, MPI_DOUBLE, MPI_SUM, WORLD);
    check_sums(size / 8, rank + 1);
}

static void reduce_scatter(void)
{
    int count = block_size() / 8;
    write_terms(ranks * count);
    MPI_Reduce_scatter_block(sent, received, count, MPI_DOUBLE, MPI_SUM, WORLD);
    check_sums(count, ranks);
}

static int left(void)
{
    return (rank + ranks - 1) % ranks;
}

static int right(void)
{
    return (rank + 1) % ranks;
}

static void send_receive(void)
{
    write_payload(sent, size, rank);
    MPI_Sendrecv(sent, size, MPI_BYTE, right(), 0, received, size, MPI_BYTE, left(), 0, WORLD,
                 statuses);
    check_payload(received, size, left());
}

static void send_to_self(void)
{
    write_payload(sent, size, rank);
    MPI_Sendrecv(sent, size, MPI_BYTE, rank, 0, received, size, MPI_BYTE, rank, 0, WORLD, statuses);
    check_payload(received, size, rank);
}

static void synchronous_window(void)
{
    for (int i = 0; i < WINDOW / 2; i++) {
        write_payload(sent + i * size, size, i);
        MPI_Issend(sent + i * size, size, MPI_BYTE, right(), 0, WORLD, &requests[2 * i]);
        MPI_Irecv(received + i * size, size, MPI_BYTE, left(), 0, WORLD, &requests[2 * i + 1]);
    }
    finish(WINDOW);
    for (int i = 0; i < WINDOW / 2; i++)
        check_payload(received + i * size, size, i);
}

static MPI_Request persistent_pair[2];
static int has_pair;
static MPI_Comm circle = MPI_COMM_NULL;
static MPI_Datatype gapped = MPI_DATATYPE_NULL;

void free_other_forms(void)
{
    for (int i = 0; has_pair && i < 2; i++)
        MPI_Request_free(&persistent_pair[i]);
    has_pair = 0;
    if (circle != MPI_COMM_NULL)
        MPI_Comm_free(&circle);
    if (gapped != MPI_DATATYPE_NULL)
        MPI_Type_free(&gapped);
    if (addition != MPI_OP_NULL)
        MPI_Op_free(&addition);
}

static void make_addition(void)
{
    free_other_forms();
    MPI_Op_create(add, 1, &addition);
}

static void make_pair(void)
{
    free_other_forms();
    MPI_Recv_init(received, size, MPI_BYTE, left(), 0, WORLD, &persistent_pair[0]);
    MPI_Send_init(sent, size, MPI_BYTE, right(), 0, WORLD, &persistent_pair[1]);
    has_pair = 1;
}

static void persistent(void)
{
    write_payload(sent, size, rank);
    MPI_Startall(2, persistent_pair);
    MPI_Waitall(2, persistent_pair, statuses);
    check_payload(received, size, left());
}

static void make_circle(void)
{
    free_other_forms();
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){1}, 0, &circle);
}

static void neighbors(void)
{
    write_payload(sent, size, rank);
    MPI_Neighbor_allgather(sent, size, MPI_BYTE, received, size, MPI_BYTE, circle);
    check_payload(received, size, left());
    check_payload(received + size, size, right());
}

static void make_column(void)
{
    free_other_forms();
    MPI_Type_vector(size / 8, 1, 2, MPI_DOUBLE, &gapped);
    MPI_Type_commit(&gapped);
}

/* One double of every two, at random, as on the border of a mesh. */
static void make_border(void)
{
    free_other_forms();
    int *places = (int *)received;
    unsigned random = 1;
    for (int i = 0; i < size / 8; i++) {
        random = random * 1103515245 + 12345;
        places[i] = 2 * i + (int)(random >> 31);
    }
    MPI_Type_create_indexed_block(size / 8, 1, places, MPI_DOUBLE, &gapped);
    MPI_Type_commit(&gapped);
}

static void pack(void)
{
    write_terms(size / 8 * 2);
    MPI_Pack(sent, 1, gapped, received, size, &(int){0}, WORLD);
    check_sums(size / 8, 1);
}

const struct row other_form_rows[] = {
    {"ibarrier", ibarrier, 0, NULL},
    {"ibcast", ibcast, MAX_SIZE, NULL},
    {"iallreduce", iallreduce, MAX_SIZE, NULL},
    {"user_op", allreduce_by_users_operator, MAX_SIZE, make_addition},
    {"ialltoall", ialltoall, MAX_SIZE, NULL},
    {"scan", scan, MAX_SIZE, NULL},
    {"reduce_scatter", reduce_scatter, MAX_SIZE, NULL},
    {"sendrecv", send_receive, MAX_SIZE, NULL},
    {"self", send_to_self, MAX_SIZE, NULL},
    {"issend", synchronous_window, BUFFER_SIZE / WINDOW, NULL},
    {"persistent", persistent, MAX_SIZE, make_pair},
    {"neighbors", neighbors, MAX_SIZE, make_circle},
    {"pack", pack, MAX_SIZE, make_column},
    {"pack_indexed", pack, MAX_SIZE, make_border},
    {"make_indexed", make_border, MAX_SIZE, NULL},
    {0},
};
