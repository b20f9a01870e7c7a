/* Captured operations replay any number of times, with fresh data and in order. */
#include <unistd.h>

#include "stream_test.h"

#define COUNT 500
#define LAUNCHES 25

static int *out, *in;

static void start_from_pattern(void)
{
    gpu_synchronize(stream);
    gpu_copy(out, new_pattern(COUNT, rank), COUNT * sizeof *out);
    gpu_copy(in, new_ints(2 * COUNT), 2 * COUNT * sizeof *in);
}

static cuda_graph capture_step(int addend, MPI_Datatype type)
{
    MPI_Request requests[2];
    gpu_begin_capture(stream);
    gpu_add(out, COUNT, addend, stream);
    MPIX_Irecv_enqueue(in, COUNT, type, left, 0, comm, &requests[0]);
    MPIX_Isend_enqueue(out, COUNT, MPI_INT, right, 0, comm, &requests[1]);
    MPIX_Waitall_enqueue(2, requests, MPI_STATUSES_IGNORE);
    return gpu_end_capture(stream);
}

static void launch_often(cuda_executable executable)
{
    for (int i = 0; i < LAUNCHES; i++)
        gpu_launch(executable, stream);
}

static void expect_received(int total_added, int stride)
{
    int *got = read_when_done(in, 2 * COUNT);
    for (int i = 0; i < COUNT; i++)
        got[i * stride] -= total_added;
    EXPECT_PATTERN(got, COUNT, stride, left);
}

/* Each capture takes new mailboxes, and those of the one before come back. */
static void updates_take_effect(void)
{
    start_from_pattern();
    cuda_executable step = gpu_instantiate(capture_step(1, MPI_INT));
    launch_often(step);
    expect_received(LAUNCHES, 1);
    for (int update = 1; update <= 10; update++) {
        gpu_update(step, capture_step(2, MPI_INT));
        gpu_launch(step, stream);
    }
    expect_received(LAUNCHES + 20, 1);
    gpu_destroy(step);
}

static void graph_outlives_its_datatype(void)
{
    MPI_Datatype type;
    MPI_Type_dup(spaced_int, &type);
    start_from_pattern();
    cuda_executable step = gpu_instantiate(capture_step(3, type));
    MPI_Type_free(&type);
    launch_often(step);
    expect_received(3 * LAUNCHES, 2);
    gpu_destroy(step);
}

/* The sender launches everything before the receiver launches anything. No message may be lost. */
static void one_way_traffic_keeps_order(void)
{
    int last = size - 1;
    if (size == 1)
        return;
    start_from_pattern();
    gpu_begin_capture(stream);
    gpu_add(out, 1, 1, stream);
    if (rank == 0)
        MPIX_Send_enqueue(out, 1, MPI_INT, last, 0, comm);
    else if (rank == last)
        MPIX_Recv_enqueue(in, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
    cuda_executable step = gpu_instantiate(gpu_end_capture(stream));
    if (rank == 0)
        launch_often(step);
    MPI_Barrier(WORLD);
    for (int i = 1; rank == last && i <= LAUNCHES; i++) {
        gpu_launch(step, stream);
        EXPECT_EQ(*read_when_done(in, 1), pattern(0, 0) + i);
    }
    gpu_synchronize(stream);
    gpu_destroy(step);
}

/* The two ends of a rank's message to itself are in two graphs, which run on two streams. */
static void own_messages_keep_order(int count)
{
    int *sent = gpu_ints(GPU_DEVICE, new_pattern(count, rank), count);
    int *got = gpu_ints(GPU_DEVICE, new_ints(count), count);
    cuda_stream other = gpu_stream_create();
    gpu_begin_capture(stream);
    gpu_add(sent, count, 1, stream);
    MPIX_Send_enqueue(sent, count, MPI_INT, rank, 0, comm);
    cuda_executable send = gpu_instantiate(gpu_end_capture(stream));
    gpu_begin_capture(stream);
    MPIX_Recv_enqueue(got, count, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
    cuda_executable receive = gpu_instantiate(gpu_end_capture(stream));

    gpu_launch(send, other);
    for (int i = 1; i <= 4; i++) {
        gpu_launch(i % 2 ? send : receive, i % 2 ? other : stream);
        gpu_launch(i % 2 ? receive : send, i % 2 ? stream : other);
        int *values = read_when_done(got, count);
        for (int at = 0; at < count; at++)
            EXPECT_EQ(values[at], pattern(rank, at) + i);
    }
    gpu_synchronize(other);
    gpu_destroy(send);
    gpu_destroy(receive);
    gpu_stream_destroy(other);
    free_together(sent, got);
}

static void allreduce_replays(void)
{
    start_from_pattern();
    gpu_begin_capture(stream);
    gpu_add(out, COUNT, 1, stream);
    MPIX_Allreduce_enqueue(out, in, COUNT, MPI_INT, MPI_SUM, comm);
    cuda_executable step = gpu_instantiate(gpu_end_capture(stream));
    launch_often(step);
    int wanted = size * LAUNCHES;
    for (int peer = 0; peer < size; peer++)
        wanted += pattern(peer, COUNT - 1);
    EXPECT_EQ(read_when_done(in, COUNT)[COUNT - 1], wanted);
    gpu_destroy(step);
}

static long mapped_mebibytes(void)
{
    char line[128];
    FILE *sizes = fopen("/proc/self/statm", "r");
    EXPECT(sizes && fgets(line, sizeof line, sizes));
    fclose(sizes);
    return strtol(line, NULL, 10) * getpagesize() >> 20;
}

/* Without reuse, each of the two kinds of message would map another MiB a round. */
static void mailboxes_are_reused(void)
{
    enum {
        ROUNDS = 100,
        BYTES = 1 << 20
    };
    int *data = gpu_alloc(GPU_PINNED, BYTES); /* so no kernel, which the test driver runs slowly */
    long before = 0;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        bool captures = round % 2;
        if (captures)
            gpu_begin_capture(stream);
        MPIX_Send_enqueue(data, BYTES, MPI_BYTE, right, 0, comm);
        MPIX_Recv_enqueue(data, BYTES, MPI_BYTE, left, 0, comm, MPI_STATUS_IGNORE);
        if (captures)
            gpu_destroy(gpu_instantiate(gpu_end_capture(stream)));
        gpu_synchronize(stream);
        MPI_Barrier(WORLD);
        if (round == 10)
            before = mapped_mebibytes();
    }
    EXPECT(mapped_mebibytes() - before < ROUNDS * 3 / 4);
    gpu_free(data);
}

static void misuse_is_named(void)
{
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    gpu_begin_capture(stream);
    MPIX_Send_enqueue(out, 1, MPI_INT, right, 0, comm);
    EXPECT_ERROR(MPIX_Allreduce_enqueue(out, in, 1, MPI_2INT, MPI_MINLOC, comm), MPI_ERR_OP,
                 "a graph cannot hold MPI_MINLOC");
    gpu_destroy(gpu_instantiate(gpu_end_capture(stream)));
    EXPECT_ERROR(MPIX_Recv_enqueue(in, 1, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE), MPI_ERR_OTHER,
                 "send is captured in a CUDA graph, but this receive is not");

    MPIX_Send_enqueue(out, 1, MPI_INT, right, 0, comm);
    gpu_begin_capture(stream);
    EXPECT_ERROR(MPIX_Recv_enqueue(in, 1, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE), MPI_ERR_OTHER,
                 "send is not captured in a CUDA graph, but this receive is");
    gpu_destroy(gpu_instantiate(gpu_end_capture(stream)));
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
}

static cuda_executable survivor;

static void clean_up_after_finalize(void)
{
    gpu_destroy(survivor);
    gpu_free(out);
    gpu_free(in);
    gpu_stream_destroy(stream);
}

void run_tests(void)
{
    gpu_start();
    open_stream();
    out = gpu_alloc(GPU_DEVICE, COUNT * sizeof *out);
    in = gpu_alloc(GPU_DEVICE, 2 * COUNT * sizeof *in);
    gpu_destroy(gpu_instantiate(capture_step(1, MPI_INT))); /* never launched */
    updates_take_effect();
    graph_outlives_its_datatype();
    one_way_traffic_keeps_order();
    if (!getenv("CUDA_DEVICE_MAX_CONNECTIONS")) { /* in one queue, the first would bar the other */
        own_messages_keep_order(3);
        own_messages_keep_order(50001);
    }
    allreduce_replays();
    mailboxes_are_reused();
    misuse_is_named();

    start_from_pattern();
    survivor = gpu_instantiate(capture_step(1, MPI_INT));
    MPI_Comm_free(&comm);
    launch_often(survivor);
    expect_received(LAUNCHES, 1);
    launch_often(survivor); /* still running when MPI_Finalize begins */
    atexit(clean_up_after_finalize);
}
