/*
 * What the library takes for granted of the driver. On the test driver this shows that it is as
 * strict as the other tests need; on a real GPU, that it is faithful.
 */
#include <sched.h>
#include <unistd.h>

#include "gpu_test.h"

#define COUNT 100

static cuda_stream stream, side;
static int *ints;

static void expect_added(int total)
{
    gpu_synchronize(stream);
    int *values = gpu_read_ints(ints, COUNT);
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(values[i], pattern(rank, i) + total);
    gpu_copy(ints, new_pattern(COUNT, rank), COUNT * sizeof *ints);
}

/* A system call reports the fault, where a load would end the program. */
static void test_cpu_cannot_read_device_memory(void)
{
    int ends[2];
    EXPECT_EQ(pipe(ends), 0);
    EXPECT_EQ(write(ends[1], ints, 1), -1);
    EXPECT_EQ(write(ends[1], &rank, 1), 1);
    close(ends[0]);
    close(ends[1]);
}

static void make_wait_for(cuda_stream waiting, cuda_stream awaited)
{
    cuda_event event;
    CU(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
    CU(cuEventRecord, event, awaited);
    CU(cuStreamWaitEvent, waiting, event, 0);
    CU(cuEventDestroy, event);
}

static void test_streams_wait(void)
{
    struct gpu_gate *gate = gpu_close_gate(side);
    CU(cuMemsetD32Async, (uintptr_t)ints, pattern(rank, 0) + 1, 1, side);
    gpu_add(ints + 1, COUNT - 1, 1, side);
    make_wait_for(stream, side);
    gpu_add(ints, COUNT, 2, stream);
    EXPECT_EQ(gpu.cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
    gpu_open_gate(gate);
    expect_added(3);
}

static cuda_graph capture_two_branches(int addend)
{
    gpu_begin_capture(stream);
    make_wait_for(side, stream);
    gpu_add(ints, COUNT / 2, addend, stream);
    gpu_add(ints + COUNT / 2, COUNT / 2, addend, side);
    make_wait_for(stream, side);
    return gpu_end_capture(stream);
}

static void test_graphs_replay_and_update(void)
{
    cuda_executable executable = gpu_instantiate(capture_two_branches(1));
    expect_added(0);
    gpu_launch(executable, stream);
    gpu_launch(executable, stream);
    gpu_update(executable, capture_two_branches(10));
    gpu_launch(executable, stream);
    expect_added(12);

    gpu_begin_capture(stream);
    gpu_add(ints, COUNT, 1, stream);
    cuda_graph other = gpu_end_capture(stream);
    struct cuda_update_result result;
    EXPECT_EQ(gpu.cuGraphExecUpdate(executable, other, &result),
              CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE);
    CU(cuGraphDestroy, other);
    gpu_destroy(executable);
}

static void expect_capture_to_fail(cuda_result result)
{
    cuda_graph graph;
    EXPECT_EQ(gpu.cuStreamEndCapture(stream, &graph), result);
}

static void test_what_a_capture_forbids(void)
{
    cuda_address address;
    gpu_begin_capture(stream);
    EXPECT_EQ(gpu.cuMemAlloc(&address, 1), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    expect_capture_to_fail(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);

    unsigned mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    gpu_begin_capture(stream);
    CU(cuThreadExchangeStreamCaptureMode, &mode);
    void *allowed = gpu_alloc(GPU_DEVICE, 1);
    EXPECT_EQ(gpu.cuStreamSynchronize(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    CU(cuThreadExchangeStreamCaptureMode, &mode);
    expect_capture_to_fail(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
    gpu_free(allowed);

    gpu_begin_capture(stream);
    make_wait_for(side, stream);
    gpu_add(ints, COUNT, 1, side);
    expect_capture_to_fail(CUDA_ERROR_STREAM_CAPTURE_UNJOINED);
}

static _Atomic int releases;

static void count_release(void *)
{
    releases++;
}

static void test_launches_hold_user_objects(void)
{
    cuda_user_object object;
    cuda_graph graph = capture_two_branches(1);
    CU(cuUserObjectCreate, &object, &releases, count_release, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    CU(cuGraphRetainUserObject, graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    cuda_executable executable = gpu_instantiate(graph);
    gpu_launch(executable, stream);
    expect_added(1);
    EXPECT_EQ(releases, 0);
    gpu_launch(executable, stream);
    gpu_destroy(executable);
    expect_added(1);
    while (!releases)
        sched_yield();
}

static void test_registration(void)
{
    char *bytes = (char *)new_ints(COUNT);
    CU(cuMemHostRegister, bytes, COUNT, 0);
    EXPECT_EQ(gpu.cuMemHostRegister(bytes + 1, COUNT, 0),
              CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    EXPECT_EQ(gpu.cuMemcpyAsync((uintptr_t)ints, (uintptr_t)bytes, 2 * COUNT, stream),
              CUDA_ERROR_INVALID_VALUE);
    CU(cuMemHostUnregister, bytes);
    EXPECT_EQ(gpu.cuMemHostUnregister(bytes), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

/* Each rank's stream waits for a word that its left neighbour's stream writes. */
static void test_memory_between_processes(void)
{
    int *word = gpu_ints(GPU_DEVICE, (int[]){-1}, 1);
    struct cuda_ipc_handle handle;
    CU(cuIpcGetMemHandle, &handle, (uintptr_t)word);
    MPI_Sendrecv_replace(&handle, sizeof handle, MPI_BYTE, left, 0, right, 0, WORLD,
                         MPI_STATUS_IGNORE);

    cuda_address theirs;
    cuda_result result =
        gpu.cuIpcOpenMemHandle(&theirs, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    EXPECT_EQ(result == CUDA_SUCCESS, size > 1 && !getenv("TEST_CUDA_IPC"));
    if (result == CUDA_SUCCESS) {
        CU(cuStreamWriteValue32, stream, theirs, rank, CU_STREAM_WRITE_VALUE_DEFAULT);
        CU(cuStreamWaitValue32, stream, (uintptr_t)word, left, CU_STREAM_WAIT_VALUE_EQ);
        gpu_synchronize(stream);
        EXPECT_EQ(*gpu_read_ints(word, 1), left);
        CU(cuIpcCloseMemHandle, theirs);
    }
    MPI_Barrier(WORLD);
    gpu_free(word);
}

void run_tests(void)
{
    gpu_start();
    stream = gpu_stream_create();
    side = gpu_stream_create();
    ints = gpu_ints(GPU_DEVICE, new_pattern(COUNT, rank), COUNT);
    test_cpu_cannot_read_device_memory();
    test_streams_wait();
    test_graphs_replay_and_update();
    test_what_a_capture_forbids();
    test_launches_hold_user_objects();
    test_registration();
    test_memory_between_processes();
    gpu_free(ints);
    gpu_stream_destroy(side);
    gpu_stream_destroy(stream);
}
