/* Messages in parcels, and those for which no parcel has room. */
#include <unistd.h>

#include "test.h"

#define MEDIUM 3000 /* ints, which are sent eagerly */
#define LARGE 10000
#define LARGE_OVER_TCP 65536

/* Every rank works out the same counts, most of them small and a few past any parcel. */
static int count_for(int sender, int round, int index)
{
    unsigned bits = (unsigned)(sender * 7919 + round * 104729 + index) * 2654435761U;
    int most = bits % 61 == 0 ? 1200000 : bits % 7 == 0 ? 200000 : LARGE;
    return LARGE / 2 + (int)(bits >> 8) % most;
}

/* Received last first, so that the areas fill up and break into pieces. */
static void bursts_arrive_whole(void)
{
    enum {
        MOST = 80
    };
    static const int bursts[] = {1, 1, 3, MOST, 2, 9, 1};
    for (int round = 0; round < COUNT_OF(bursts); round++) {
        MPI_Request requests[MOST];
        int to = round % 2 ? left : right, from = round % 2 ? right : left;
        for (int i = 0; i < bursts[round]; i++) {
            int count = count_for(rank, round, i);
            MPI_Isend(new_pattern(count, rank + i), count, MPI_INT, to, i, WORLD, &requests[i]);
        }
        for (int i = bursts[round]; i--;) {
            int count = count_for(from, round, i), stride = 1 + (i % 3 == 1), found;
            int *data = new_ints(stride * (count + 1) + i) + i;
            MPI_Status status;
            MPI_Probe(from, i, WORLD, &status);
            MPI_Get_count(&status, MPI_INT, &found);
            EXPECT_EQ(found, count);
            MPI_Recv(data, count + 1, stride == 1 ? MPI_INT : spaced_int, from, i, WORLD, &status);
            EXPECT_PATTERN(data, count, stride, from + i);
            EXPECT_EQ(data[count * stride], -1);
        }
        MPI_Waitall(bursts[round], requests, MPI_STATUSES_IGNORE);
        release_arrays();
    }
}

static void truncation_loses_only_that_message(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    for (int round = 0; round < 20; round++) {
        int *data = new_ints(10 * LARGE), room = 10 * LARGE - round % 2;
        int error = MPI_Sendrecv(new_pattern(10 * LARGE, round), 10 * LARGE, MPI_INT, right, 0,
                                 data, room, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
        if (round % 2) {
            EXPECT_ERROR(error, MPI_ERR_TRUNCATE, "has 400000 bytes");
            EXPECT_EQ(data[room], -1);
        } else {
            EXPECT_PATTERN(data, room, 1, round);
        }
    }
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}

/* One receive lets one send complete, and only a send that matches it. */
static void a_send_waits_for_its_receive(void)
{
    static const int tags[] = {2, 1, 1};
    int count = spans_hosts() ? LARGE_OVER_TCP : LARGE;
    int *in = new_ints(count), *out = new_pattern(count, rank), done;
    MPI_Request receive, sends[COUNT_OF(tags)];
    MPI_Irecv(in, count, MPI_INT, left, 1, WORLD, &receive);
    MPI_Barrier(WORLD);
    for (int i = 0; i < COUNT_OF(tags); i++)
        MPI_Isend(out, count, MPI_INT, right, tags[i], WORLD, &sends[i]);
    MPI_Wait(&receive, MPI_STATUS_IGNORE);
    MPI_Wait(&sends[1], MPI_STATUS_IGNORE);
    MPI_Testany(COUNT_OF(tags), sends, &(int){0}, &done, MPI_STATUS_IGNORE);
    EXPECT(!done);
    MPI_Barrier(WORLD);
    for (int tag = 1; tag <= 2; tag++)
        MPI_Recv(in, count, MPI_INT, left, tag, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(COUNT_OF(tags), sends, MPI_STATUSES_IGNORE);
}

/* The posted receive goes to an earlier message, and in some rounds the queue is just full. */
static void an_eager_send_waits_for_no_receive(void)
{
    int *data = new_pattern(MEDIUM, 0);
    for (int earlier = 1; earlier <= 66 && size > 1; earlier += earlier < 50 ? 7 : 1) {
        MPI_Barrier(WORLD);
        if (rank == 0) {
            usleep(3000); /* until the receiver sleeps, and so is slow to take the first */
            for (int i = 0; i < earlier; i++)
                MPI_Send(data, 1, MPI_INT, 1, 0, WORLD);
            MPI_Send(data, MEDIUM, MPI_INT, 1, 0, WORLD);
            MPI_Send(NULL, 0, MPI_INT, 1, 1, WORLD);
        } else if (rank == 1) {
            MPI_Recv(data, MEDIUM, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
            MPI_Recv(NULL, 0, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
            memset(data, 0, MEDIUM * sizeof *data);
            for (int i = 0; i < earlier; i++)
                MPI_Recv(data, MEDIUM, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
            EXPECT_PATTERN(data, MEDIUM, 1, 0);
        }
    }
}

/* A flag in shared memory, by which the two sides take turns outside MPI. */
static _Atomic int *new_stage(MPI_Win *window)
{
    _Atomic int *stage;
    MPI_Win_allocate_shared(sizeof *stage, 1, MPI_INFO_NULL, WORLD, &stage, window);
    *stage = 0;
    MPI_Win_shared_query(*window, 0, &(MPI_Aint){0}, &(int){0}, &stage);
    MPI_Barrier(WORLD);
    return stage;
}

/* It has to run first: a pair's first voucher waits for an answer from UCX at the receiver. */
static void an_eager_send_needs_no_receiver_in_mpi(void)
{
    MPI_Win window;
    _Atomic int *stage = new_stage(&window);
    int *data = rank ? new_ints(MEDIUM) : new_pattern(MEDIUM, 0);
    if (rank == 0) {
        while (*stage < 1)
            usleep(100);
        MPI_Send(data, MEDIUM, MPI_INT, 1, 0, WORLD);
        *stage = 2;
    } else if (rank == 1) {
        MPI_Request request;
        MPI_Irecv(data, MEDIUM, MPI_INT, 0, 0, WORLD, &request);
        for (*stage = 1; *stage < 2;)
            usleep(100);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(data, MEDIUM, 1, 0);
    }
    MPI_Win_free(&window);
}

/* More than take parcels, and fewer than fill a queue. */
static void later_eager_sends_need_none_either(void)
{
    enum {
        BURST = 14
    };
    MPI_Win window;
    _Atomic int *stage = new_stage(&window);
    while (rank == 1 && *stage < 1)
        usleep(100);
    for (int i = 0; i < BURST && rank == 0; i++)
        MPI_Send(new_pattern(MEDIUM, i), MEDIUM, MPI_INT, 1, 0, WORLD);
    if (rank == 0)
        *stage = 1;
    for (int i = 0, *data = new_ints(MEDIUM); i < BURST && rank == 1; i++) {
        MPI_Recv(data, MEDIUM, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(data, MEDIUM, 1, i);
    }
    MPI_Win_free(&window);
}

static void neither_side_needs_the_other_in_mpi(void)
{
    MPI_Win window;
    _Atomic int *stage = new_stage(&window);
    int *data = rank ? new_ints(LARGE) : new_pattern(LARGE, 0);
    MPI_Request request;
    if (rank == 0) {
        MPI_Isend(data, LARGE, MPI_INT, 1, 0, WORLD, &request);
        while (*stage < 1)
            usleep(100);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Send(data, LARGE, MPI_INT, 1, 0, WORLD);
        *stage = 2;
    } else if (rank == 1) {
        MPI_Recv(data, LARGE, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv(memset(data, 0, LARGE * sizeof *data), LARGE, MPI_INT, 0, 0, WORLD, &request);
        for (*stage = 1; *stage < 2;)
            usleep(100);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(data, LARGE, 1, 0);
    }
    MPI_Win_free(&window);
}

/* Among many ranks, a board leaves blocks of this size to messages. */
static void a_large_scatter_arrives_whole(void)
{
    int count = 2 * LARGE;
    int *all = new_ints(size * count), *mine = new_ints(count);
    for (int i = 0; rank == 0 && i < size * count; i++)
        all[i] = pattern(i / count, i % count);
    MPI_Scatter(all, count, MPI_INT, mine, count, MPI_INT, 0, WORLD);
    EXPECT_PATTERN(mine, count, 1, rank);
}

void run_tests(void)
{
    bool has_parcels = !spans_hosts() && size > 1 && !getenv("UCX_TLS");
    if (has_parcels)
        an_eager_send_needs_no_receiver_in_mpi();
    bursts_arrive_whole();
    a_large_scatter_arrives_whole();
    truncation_loses_only_that_message();
    a_send_waits_for_its_receive();
    an_eager_send_waits_for_no_receive();
    if (has_parcels) {
        later_eager_sends_need_none_either();
        neither_side_needs_the_other_in_mpi();
    }
}
