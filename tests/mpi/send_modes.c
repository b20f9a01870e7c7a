/* Every kind of send delivers every size, whole and in order. */
#include "test.h"

/* On both sides of the eager limits, and many segments long. */
static const int counts[] = {0, 1, 2048, 2049, 8192, 8193, 300001};

typedef int send_fn(const void *, int, MPI_Datatype, int, int, MPI_Comm);
typedef int start_fn(const void *, int, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static const struct mode {
    send_fn *blocking;
    start_fn *nonblocking, *persistent;
} modes[] = {{MPI_Send, MPI_Isend, MPI_Send_init},
             {MPI_Ssend, MPI_Issend, MPI_Ssend_init},
             {MPI_Bsend, MPI_Ibsend, MPI_Bsend_init},
             {MPI_Rsend, MPI_Irsend, MPI_Rsend_init}};

/* The first needs UCX to finish connecting, and the second does not. */
static void first_contact_keeps_order(void)
{
    int values[] = {1, 2}, got;
    MPI_Request requests[2];
    MPI_Issend(&values[0], 1, MPI_INT, right, 0, WORLD, &requests[0]);
    MPI_Isend(&values[1], 1, MPI_INT, right, 0, WORLD, &requests[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Recv(&got, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQ(got, values[i]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void send_round_ring(const struct mode *mode, int count, int out_stride, int in_stride)
{
    MPI_Datatype out_type = out_stride == 1 ? MPI_INT : spaced_int;
    int *out = new_ints(2 * count), *in = new_ints(2 * count + 1), got;
    for (int i = 0; i < count; i++)
        out[i * out_stride] = pattern(rank, i);

    MPI_Request receive, send;
    MPI_Status status;
    MPI_Irecv(in, count, in_stride == 1 ? MPI_INT : spaced_int, left, 5, WORLD, &receive);
    MPI_Barrier(WORLD); /* for the ready mode */
    if (form == BLOCKING)
        mode->blocking(out, count, out_type, right, 5, WORLD);
    else
        (form == PERSISTENT ? mode->persistent : mode->nonblocking)(out, count, out_type, right, 5,
                                                                    WORLD, &send);
    complete_collective(&send);
    MPI_Wait(&receive, &status);

    MPI_Get_count(&status, MPI_INT, &got);
    EXPECT_EQ(got, count);
    EXPECT_EQ(status.MPI_SOURCE, left);
    EXPECT_EQ(status.MPI_TAG, 5);
    EXPECT_PATTERN(in, count, in_stride, left);
    EXPECT_EQ(in[count * in_stride], -1);
    release_arrays();
}

static void all_modes_deliver(void)
{
    void *address;
    int room;
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (form = 0; form < FORMS; form++)
        for (int mode = 0; mode < COUNT_OF(modes); mode++)
            for (int i = 0; i < COUNT_OF(counts); i++)
                send_round_ring(&modes[mode], counts[i], 1 + mode % 2, 1 + (form == NONBLOCKING));
    MPI_Buffer_detach(&address, &room);
    EXPECT(address == MPI_BUFFER_AUTOMATIC);
}

static void synchronous_send_awaits_its_receive(void)
{
    int done = 0, got;
    MPI_Request request;
    MPI_Issend(&rank, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Probe(left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    EXPECT(!done);
    MPI_Barrier(WORLD);
    MPI_Recv(&got, 1, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Sloppy, but programs count on it. The number is far beyond what a FIFO holds. */
static void small_sends_do_not_wait(void)
{
    enum {
        MESSAGES = 500,
        COUNT = 2048
    };
    int *in = new_ints(COUNT);
    for (int i = 0; i < MESSAGES; i++)
        MPI_Send(new_pattern(COUNT, i), COUNT, MPI_INT, right, 0, WORLD);
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Recv(in, COUNT, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(in, COUNT, 1, i);
    }
}

static void buffered_send_is_bounded_by_its_buffer(void)
{
    enum {
        COUNT = 100000,
        ROOM = COUNT * sizeof(int) + MPI_BSEND_OVERHEAD
    };
    static char buffer[ROOM];
    int *out = new_pattern(COUNT, rank), *in = new_ints(COUNT), room, flushed;
    void *address;
    MPI_Comm comm;
    MPI_Request flush;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Bsend(out, 1, MPI_INT, right, 0, comm), MPI_ERR_BUFFER, "MPI_Buffer_attach");

    MPI_Comm_attach_buffer(comm, buffer, ROOM);
    EXPECT_EQ(MPI_Bsend(out, COUNT, MPI_INT, right, 0, comm), MPI_SUCCESS);
    memset(out, 0, COUNT * sizeof *out);
    EXPECT_ERROR(MPI_Bsend(out, COUNT, MPI_INT, right, 0, comm), MPI_ERR_BUFFER, "400000 bytes");
    MPI_Comm_iflush_buffer(comm, &flush);
    MPI_Test(&flush, &flushed, MPI_STATUS_IGNORE);
    EXPECT(!flushed);

    MPI_Barrier(WORLD);
    MPI_Recv(in, COUNT, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(in, COUNT, 1, left);
    MPI_Wait(&flush, MPI_STATUS_IGNORE);
    MPI_Comm_detach_buffer(comm, &address, &room);
    EXPECT(address == buffer && room == ROOM);
    MPI_Comm_free(&comm);
}

static void send_receive_shifts(int count)
{
    int *data = new_pattern(count, rank), *in = new_ints(2 * count);
    MPI_Request request;
    MPI_Sendrecv(data, count, MPI_INT, right, 1, in, count, spaced_int, left, 1, WORLD,
                 MPI_STATUS_IGNORE);
    EXPECT_PATTERN(in, count, 2, left);
    MPI_Sendrecv_replace(in, count, spaced_int, left, 2, right, 2, WORLD, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(in, count, 2, rank);
    MPI_Isendrecv_replace(data, count, MPI_INT, right, 3, left, 3, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(data, count, 1, left);
}

static void persistent_requests_restart(void)
{
    int out, in;
    MPI_Request requests[2];
    MPI_Recv_init(&in, 1, MPI_INT, left, 0, WORLD, &requests[0]);
    MPI_Send_init(&out, 1, MPI_INT, right, 0, WORLD, &requests[1]);
    for (out = 0; out < 100; out++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        EXPECT_EQ(in, out);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

void run_tests(void)
{
    first_contact_keeps_order();
    all_modes_deliver();
    synchronous_send_awaits_its_receive();
    small_sends_do_not_wait();
    buffered_send_is_bounded_by_its_buffer();
    for (int i = 0; i < COUNT_OF(counts); i++)
        send_receive_shifts(counts[i]);
    persistent_requests_restart();
}
