/* Enqueued operations run in stream order, and the host does not wait for any GPU. */
#include <pthread.h>
#include <unistd.h>

#include "stream_test.h"

#define COUNT 3000

/* Every stream is held up until all the calls have returned. */
static void ring_runs_in_stream_order(void)
{
    enum {
        STEPS = 40
    };
    int *a = gpu_ints(GPU_DEVICE, new_pattern(COUNT, rank), COUNT);
    int *b = gpu_ints(GPU_MANAGED, new_ints(COUNT), COUNT);
    bool serial = getenv("MPI_LITE_SERIAL_ENQUEUE");
    struct gpu_gate *gate = serial ? NULL : gpu_close_gate(stream);
    for (int step = 0; step < STEPS; step++) {
        int *out = step % 2 ? b : a, *in = step % 2 ? a : b;
        gpu_add(out, COUNT, 1, stream);
        MPIX_Send_enqueue(out, COUNT, MPI_INT, right, 0, comm);
        MPIX_Recv_enqueue(in, COUNT, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE);
    }
    EXPECT_EQ(gpu.cuStreamQuery(stream), serial ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY);
    MPI_Barrier(WORLD);
    if (gate)
        gpu_open_gate(gate);
    gpu_add(a, COUNT, -STEPS, stream);
    EXPECT_PATTERN(read_when_done(a, COUNT), COUNT, 1, (rank + STEPS * (size - 1)) % size);
    free_together(a, b);
}

static void matching_follows_mpi(void)
{
    int *out = gpu_ints(GPU_DEVICE, new_pattern(COUNT, rank), COUNT);
    int *in = gpu_ints(GPU_DEVICE, new_ints(3 * COUNT), 3 * COUNT), plain = -1, count;
    MPI_Request requests[5];
    MPI_Status statuses[5];
    MPIX_Irecv_enqueue(in, COUNT, MPI_INT, left, 2, comm, &requests[0]);
    MPIX_Irecv_enqueue(in + COUNT, COUNT, spaced_int, MPI_ANY_SOURCE, MPI_ANY_TAG, comm,
                       &requests[1]);
    MPIX_Irecv_enqueue(in, COUNT, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[2]);
    MPI_Send(&rank, 1, MPI_INT, right, 2, comm); /* which no enqueued receive may take */
    MPIX_Isend_enqueue(out, COUNT, MPI_INT, right, 1, comm, &requests[3]);
    MPIX_Isend_enqueue(out, 5, MPI_INT, right, 2, comm, &requests[4]);
    MPIX_Waitall_enqueue(5, requests, statuses);
    MPI_Recv(&plain, 1, MPI_INT, left, 2, comm, MPI_STATUS_IGNORE);

    MPI_Get_count(&statuses[0], MPI_INT, &count);
    EXPECT(count == 5 && plain == left && requests[0] == MPI_REQUEST_NULL);
    EXPECT(statuses[1].MPI_SOURCE == left && statuses[1].MPI_TAG == 1);
    EXPECT_EQ(statuses[2].MPI_SOURCE, MPI_PROC_NULL);
    int *got = read_when_done(in, 3 * COUNT);
    EXPECT_PATTERN(got, 5, 1, left);
    EXPECT_EQ(got[5], -1);
    EXPECT_PATTERN(got + COUNT, COUNT, 2, left);
    free_together(out, in);
}

static void plain_wait_waits_for_the_stream(void)
{
    int *in = gpu_alloc(GPU_PINNED, COUNT * sizeof *in);
    MPI_Request request;
    MPIX_Irecv_enqueue(in, COUNT, MPI_INT, left, 0, comm, &request);
    MPIX_Send_enqueue(new_pattern(COUNT, rank), COUNT, MPI_INT, right, 0, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(in, COUNT, 1, left);
    gpu_synchronize(stream);
    gpu_free(in);
}

/* A graph that is never launched, or a new stream, must not disturb a mailbox that is yet to run.
 */
static void mailboxes_survive_idle_users(void)
{
    int *out = gpu_ints(GPU_DEVICE, new_pattern(2, 0), 2),
        *in = gpu_ints(GPU_DEVICE, new_ints(2), 2);
    struct gpu_gate *gate = getenv("MPI_LITE_SERIAL_ENQUEUE") ? NULL : gpu_close_gate(stream);
    for (int i = 0; i < 2; i++) {
        MPIX_Send_enqueue(out + i, 1, MPI_INT, rank, 0, comm);
        MPIX_Recv_enqueue(in + i, 1, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
        MPIX_Stream another = wrap_stream();
        MPIX_Stream_free(&another);
    }
    if (gate)
        gpu_open_gate(gate);
    EXPECT_PATTERN(read_when_done(in, 2), 2, 1, 0);
    free_together(out, in);
}

/* Rank 0's stream goes on only once rank 1's synchronous send has been matched. */
static void waiting_for_the_stream_makes_progress(void)
{
    int *data = gpu_ints(GPU_DEVICE, new_ints(1), 1), *spare = gpu_alloc(GPU_DEVICE, 4);
    MPI_Request plain, enqueued;
    struct gpu_gate *gate =
        rank == 1 && !getenv("MPI_LITE_SERIAL_ENQUEUE") ? gpu_close_gate(stream) : NULL;
    if (rank == 0) {
        MPI_Irecv(NULL, 0, MPI_INT, 1, 1, WORLD, &plain);
        MPIX_Irecv_enqueue(data, 1, MPI_INT, 1, 0, comm, &enqueued);
        MPI_Wait(&enqueued, MPI_STATUS_IGNORE);
        MPI_Wait(&plain, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPIX_Send_enqueue(data, 1, MPI_INT, 0, 0, comm);
        usleep(50 * 1000);
        MPI_Ssend(NULL, 0, MPI_INT, 0, 1, WORLD);
    }
    if (gate)
        gpu_open_gate(gate);
    free_together(data, spare);
}

static void *open_gate_late(void *gate)
{
    usleep(700 * 1000); /* several times as long as the proof of a deadlock takes */
    gpu_open_gate(gate);
    return NULL;
}

/* Every rank waits inside MPI, and no message is on its way. */
static void a_busy_gpu_is_no_deadlock(void)
{
    if (rank == 0) {
        pthread_t thread;
        MPI_Request request;
        pthread_create(&thread, NULL, open_gate_late, gpu_close_gate(stream));
        MPIX_Isend_enqueue(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT_EQ(gpu.cuStreamQuery(stream), CUDA_SUCCESS);
        pthread_join(thread, NULL);
    }
    MPI_Barrier(WORLD);
}

static void allreduce_has_the_hosts_bits(void)
{
    double values[50], wanted[50], got[50];
    for (int i = 0; i < COUNT_OF(values); i++)
        values[i] = 1.0 / (3 + rank + i) * (rank % 2 ? 1e9 : 1);
    MPI_Reduce(values, wanted, COUNT_OF(values), MPI_DOUBLE, MPI_SUM, 0, WORLD);
    MPI_Bcast(wanted, COUNT_OF(wanted), MPI_DOUBLE, 0, WORLD);
    int *sums = gpu_alloc(GPU_DEVICE, sizeof values);
    int *pair = gpu_ints(GPU_DEVICE, (int[]){rank % 2, rank}, 2);
    gpu_copy(sums, values, sizeof values);
    MPIX_Allreduce_enqueue(MPI_IN_PLACE, sums, COUNT_OF(values), MPI_DOUBLE, MPI_SUM, comm);
    gpu_add(pair, 1, 10, stream);
    MPIX_Allreduce_enqueue(MPI_IN_PLACE, pair, 1, MPI_2INT, MPI_MAXLOC, comm); /* on the host */

    int *best = read_when_done(pair, 2);
    EXPECT(best[0] == 10 + (size > 1) && best[1] == (size > 1));
    gpu_copy(got, sums, sizeof got);
    for (int i = 0; i < COUNT_OF(got); i++)
        EXPECT(got[i] == wanted[i]);
    free_together(sums, pair);
}

static void misuse_is_named(void)
{
    int *out = gpu_ints(GPU_DEVICE, new_pattern(4, 0), 4),
        *in = gpu_ints(GPU_DEVICE, new_ints(4), 4);
    MPI_Request request;
    MPI_Info info;
    MPIX_Stream wrapped;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPIX_Send_enqueue(out, 4, MPI_INT, right, 0, WORLD), MPI_ERR_COMM,
                 "no CUDA stream");
    EXPECT_ERROR(MPIX_Send_enqueue(new_ints(4), 2, spaced_int, right, 0, comm), MPI_ERR_BUFFER,
                 "pageable");
    MPI_Irecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
    EXPECT_ERROR(MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE), MPI_ERR_REQUEST, "not from");
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPIX_Irecv_enqueue(in, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &request);
    EXPECT_ERROR(MPI_Request_free(&request), MPI_ERR_REQUEST, "MPIX_Wait_enqueue");
    MPIX_Wait_enqueue(&request, MPI_STATUS_IGNORE);
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    EXPECT_ERROR(MPIX_Stream_create(info, &wrapped), MPI_ERR_INFO_VALUE, "MPIX_Info_set_hex");
    MPI_Info_free(&info);

    MPIX_Send_enqueue(out, 4, MPI_INT, right, 0, comm);
    EXPECT_ERROR(MPIX_Recv_enqueue(in, 3, MPI_INT, left, 0, comm, MPI_STATUS_IGNORE),
                 MPI_ERR_TRUNCATE, "has 16 bytes, but the buffer holds 12");
    EXPECT_EQ(*read_when_done(in, 1), -1);
    free_together(out, in);
}

void run_tests(void)
{
    gpu_start();
    open_stream();
    ring_runs_in_stream_order();
    matching_follows_mpi();
    plain_wait_waits_for_the_stream();
    mailboxes_survive_idle_users();
    if (size > 1)
        waiting_for_the_stream_makes_progress();
    a_busy_gpu_is_no_deadlock();
    allreduce_has_the_hosts_bits();
    misuse_is_named();
    MPI_Comm_free(&comm);
    gpu_stream_destroy(stream);
}
