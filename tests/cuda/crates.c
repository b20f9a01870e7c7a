/* Within a host, large messages go from GPU to GPU, and through the host where that cannot be. */
#include <sched.h>

#include "gpu_test.h"

#define COUNT 20000

static int *out, *in;

static void clear(void)
{
    gpu_copy(in, new_ints(2 * COUNT), 2 * COUNT * sizeof *in);
}

static void exchange(const int *from, int *to, MPI_Datatype receive_type, int peer_ahead)
{
    MPI_Sendrecv(from, COUNT, MPI_INT, (rank + peer_ahead) % size, 0, to, COUNT, receive_type,
                 (rank + size - peer_ahead) % size, 0, WORLD, MPI_STATUS_IGNORE);
}

/* A rank's first messages to a peer only find out whether IPC works. */
static void get_acquainted(void)
{
    for (int round = 0; round < 3; round++) {
        clear();
        exchange(out, in, MPI_INT, 1);
        EXPECT_PATTERN(gpu_read_ints(in, COUNT), COUNT, 1, left);
        MPI_Barrier(WORLD);
    }
}

/* Through the host, the data would move only while its sender is inside MPI. */
static void receive_needs_no_help(void)
{
    MPI_Win win;
    _Atomic int *received;
    MPI_Win_allocate_shared(rank ? 0 : sizeof *received, 1, MPI_INFO_NULL, WORLD, &received, &win);
    MPI_Win_shared_query(win, 0, &(MPI_Aint){0}, &(int){0}, &received);
    if (rank == 0)
        *received = false;
    clear();
    MPI_Barrier(WORLD);
    if (rank == 0) {
        MPI_Request request;
        MPI_Isend(out, COUNT, MPI_INT, 1, 0, WORLD, &request);
        while (!*received)
            sched_yield();
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(in, COUNT, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
        *received = true;
        EXPECT_PATTERN(gpu_read_ints(in, COUNT), COUNT, 1, 0);
    }
    MPI_Win_free(&win);
}

static void any_receive_buffer_will_do(int peer_ahead)
{
    int source = (rank + size - peer_ahead) % size;
    int *host = new_ints(2 * COUNT);
    exchange(out, host, spaced_int, peer_ahead);
    EXPECT_PATTERN(host, COUNT, 2, source);

    for (int device = gpu_device_count() - 1; device >= 0; device--) {
        gpu_use_device(device);
        int *there = gpu_ints(GPU_DEVICE, new_ints(2 * COUNT), 2 * COUNT);
        exchange(out, there, spaced_int, peer_ahead);
        EXPECT_PATTERN(gpu_read_ints(there, 2 * COUNT), COUNT, 2, source);
        MPI_Sendrecv(there, COUNT, spaced_int, source, 0, host, COUNT, MPI_INT,
                     (rank + peer_ahead) % size, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(host, COUNT, 1, rank);
        gpu_free(there);
    }
    gpu_start();
}

static void pooled_memory_will_do(void)
{
    cuda_address pooled;
    cuda_stream stream = gpu_stream_create();
    CU(cuMemAllocAsync, &pooled, COUNT * sizeof *out, stream);
    gpu_copy_async((void *)pooled, out, COUNT * sizeof *out, stream);
    gpu_synchronize(stream);
    clear();
    exchange((int *)pooled, in, MPI_INT, 1);
    EXPECT_PATTERN(gpu_read_ints(in, COUNT), COUNT, 1, left);
    gpu_free((void *)pooled);
    gpu_stream_destroy(stream);
}

static void sizes_are_true(void)
{
    MPI_Request request;
    MPI_Status status;
    int count;
    clear();
    MPI_Isend(out, COUNT, MPI_INT, right, 0, WORLD, &request);
    MPI_Probe(left, 0, WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    EXPECT_EQ(count, COUNT);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Recv(in, COUNT - 1, MPI_INT, left, 0, WORLD, &status), MPI_ERR_TRUNCATE,
                 "has 80000 bytes");
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQ(*gpu_read_ints(in + COUNT - 1, 1), -1);
}

/* More than a rank has crates, and on the test driver more than it has memory for. */
static void burst_keeps_order(void)
{
    enum {
        MESSAGES = 80
    };
    MPI_Request requests[MESSAGES];
    for (int i = 0; i < MESSAGES; i++)
        MPI_Isend(out + i, COUNT - i, MPI_INT, right, 0, WORLD, &requests[i]);
    for (int i = 0; i < MESSAGES; i++) {
        MPI_Recv(in, COUNT, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
        EXPECT_EQ(*gpu_read_ints(in, 1), pattern(left, i));
    }
    MPI_Waitall(MESSAGES, requests, MPI_STATUSES_IGNORE);
}

/* With and without a receive that is posted, and more of them than there are crates. */
static void small_sends_to_self_are_buffered(void)
{
    enum {
        MESSAGES = 80
    };
    int *one = gpu_alloc(GPU_DEVICE, sizeof *one);
    MPI_Request posted;
    clear();
    MPI_Irecv(in, 1, MPI_INT, rank, 0, WORLD, &posted);
    for (int i = 0; i < MESSAGES; i++) {
        gpu_copy(one, &i, sizeof i);
        MPI_Send(one, 1, MPI_INT, rank, 0, WORLD);
    }
    gpu_free(one);
    MPI_Wait(&posted, MPI_STATUS_IGNORE);
    for (int i = 1; i < MESSAGES; i++)
        MPI_Recv(in + i, 1, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    const int *received = gpu_read_ints(in, MESSAGES);
    for (int i = 0; i < MESSAGES; i++)
        EXPECT_EQ(received[i], i);
}

static void synchronous_send_to_self_waits(void)
{
    MPI_Request request;
    int is_done;
    clear();
    MPI_Issend(out, 2, MPI_INT, rank, 0, WORLD, &request);
    for (int i = 0; i < 3; i++) {
        MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
        EXPECT_EQ(is_done, false);
    }
    MPI_Recv(in, 2, MPI_INT, rank, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(gpu_read_ints(in, 2), 2, 1, rank);
}

/* Their copies are under way together, in more windows than are kept. Each is there when it says.
 */
static void receives_land_together(int count)
{
    enum {
        MESSAGES = 40
    };
    int *many = gpu_ints(GPU_DEVICE, new_ints(MESSAGES * count), MESSAGES * count);
    MPI_Request receives[MESSAGES], sends[MESSAGES];
    for (int i = 0; i < MESSAGES; i++)
        MPI_Irecv(many + i * count, count, MPI_INT, left, i, WORLD, &receives[i]);
    MPI_Barrier(WORLD);
    for (int i = 0; i < MESSAGES; i++)
        MPI_Isend(out + i, count, MPI_INT, right, i, WORLD, &sends[i]);
    for (int done = 0, i; done < MESSAGES; done++) {
        MPI_Waitany(MESSAGES, receives, &i, MPI_STATUS_IGNORE);
        EXPECT_EQ(*gpu_read_ints(many + (i + 1) * count - 1, 1), pattern(left, i + count - 1));
    }
    MPI_Waitall(MESSAGES, sends, MPI_STATUSES_IGNORE);
    gpu_free(many);
}

static int *ints_of_ours(bool on_gpu, int *values, int count)
{
    return on_gpu ? gpu_ints(GPU_DEVICE, values, count) : values;
}

static void expect_blocks(const int *all, int offset)
{
    for (int peer = 0; peer < size; peer++) {
        const int *block = gpu_read_ints(all + peer * COUNT, COUNT);
        EXPECT_EQ(block[0], pattern(peer, offset));
        EXPECT_EQ(block[COUNT - 1], pattern(peer, offset + COUNT - 1));
    }
}

/* They leave the board if any writer's data is on a GPU, and all must then do so together. */
static void collectives_go_as_messages(bool on_gpu)
{
    int total = size * COUNT + 1;
    int *mine = ints_of_ours(on_gpu, new_pattern(total, rank), total);
    int *all = ints_of_ours(on_gpu, new_ints(total), total);
    MPI_Alltoall(mine, COUNT, MPI_INT, all, COUNT, MPI_INT, WORLD);
    expect_blocks(all, rank * COUNT);
    MPI_Allgather(mine + 1, COUNT, MPI_INT, all, COUNT, MPI_INT, WORLD);
    expect_blocks(all, 1);
    for (int root = 0; root < size && root < 2; root++) {
        MPI_Gather(mine, COUNT, MPI_INT, all, COUNT, MPI_INT, root, WORLD);
        if (rank == root)
            expect_blocks(all, 0);
        MPI_Scatter(mine, COUNT, MPI_INT, all, COUNT, MPI_INT, root, WORLD);
        EXPECT_EQ(*gpu_read_ints(all + COUNT - 1, 1), pattern(root, (rank + 1) * COUNT - 1));
        MPI_Bcast(rank == root ? mine : all, COUNT, MPI_INT, root, WORLD);
        if (rank != root)
            EXPECT_PATTERN(gpu_read_ints(all, COUNT), COUNT, 1, root);
    }
    if (on_gpu) {
        gpu_free(mine);
        gpu_free(all);
    }
}

void run_tests(void)
{
    gpu_start();
    out = gpu_ints(GPU_DEVICE, new_pattern(COUNT, rank), COUNT);
    in = gpu_alloc(GPU_DEVICE, 2 * COUNT * sizeof *in);
    get_acquainted();
    if (size > 1 && !getenv("TEST_CUDA_IPC") && !getenv("UCX_TLS"))
        receive_needs_no_help();
    any_receive_buffer_will_do(1);
    any_receive_buffer_will_do(0);
    pooled_memory_will_do();
    sizes_are_true();
    burst_keeps_order();
    if (!getenv("MPI_LITE_CHECK"))
        small_sends_to_self_are_buffered();
    synchronous_send_to_self_waits();
    receives_land_together(3);
    receives_land_together(COUNT / 2);
    collectives_go_as_messages(true);
    collectives_go_as_messages(rank % 2);
    gpu_free(out);
    gpu_free(in);
}
