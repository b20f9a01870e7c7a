/*
 * Times a step of "kernel, then exchange with both neighbours" on device buffers. Prints
 * "ROW SIZE MICROSECONDS": with ordinary calls under any CUDA-aware MPI, and under mpi-lite also
 * enqueued, and as a replayed graph. Build it with:  nvcc -O2 -ccbin mpicxx gpu_step.cu
 */
#include <mpi.h>
#include <stdio.h>

#define STEPS_PER_BATCH 10
#define BATCHES 30
#define MAX_COUNT (1 << 22)

static int rank, count, peers[2];
static int *out, *in; /* `in` has a block from each neighbour */
static cudaStream_t stream;

/* Each step depends on the one before it, through both neighbours, and adds one. */
__global__ static void advance(int *out, const int *in, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = min(in[i], in[count + i]) + 1;
}

static void launch_kernel(void)
{
    advance<<<(count + 255) / 256, 256, 0, stream>>>(out, in, count);
}

static void ordinary_batch(void)
{
    for (int step = 0; step < STEPS_PER_BATCH; step++) {
        MPI_Request requests[4];
        launch_kernel();
        cudaStreamSynchronize(stream);
        for (int i = 0; i < 2; i++) {
            MPI_Irecv(in + i * count, count, MPI_INT, peers[i], i, MPI_COMM_WORLD, &requests[i]);
            MPI_Isend(out, count, MPI_INT, peers[i], 1 - i, MPI_COMM_WORLD, &requests[2 + i]);
        }
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    }
}

static void measure(const char *row, void (*batch)(void))
{
    double best = 1e9;
    int last = 0;
    cudaMemsetAsync(in, 0, 2 * count * sizeof *in, stream);
    for (int i = 0; i < BATCHES; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double seconds = -MPI_Wtime();
        batch();
        cudaStreamSynchronize(stream);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        best = seconds < best ? seconds : best;
    }
    cudaMemcpy(&last, in + 2 * count - 1, sizeof last, cudaMemcpyDeviceToHost);
    if (last != BATCHES * STEPS_PER_BATCH) {
        fprintf(stderr, "gpu_step: %s gave wrong data (CUDA: %s)\n", row,
                cudaGetErrorString(cudaGetLastError()));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (rank == 0)
        printf("%s %zu %.2f\n", row, count * sizeof *in, best / STEPS_PER_BATCH * 1e6);
}

#ifdef MPI_LITE
static MPI_Comm comm;
static cudaGraphExec_t executable;

static void enqueued_batch(void)
{
    for (int step = 0; step < STEPS_PER_BATCH; step++) {
        launch_kernel();
        for (int i = 0; i < 2; i++)
            MPIX_Send_enqueue(out, count, MPI_INT, peers[i], 1 - i, comm);
        for (int i = 0; i < 2; i++)
            MPIX_Recv_enqueue(in + i * count, count, MPI_INT, peers[i], i, comm, MPI_STATUS_IGNORE);
    }
}

static void graph_batch(void)
{
    cudaGraphLaunch(executable, stream);
}

static void measure_streams(void)
{
    MPI_Info info;
    MPIX_Stream wrapped;
    cudaGraph_t graph;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &stream, sizeof stream);
    MPIX_Stream_create(info, &wrapped);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, wrapped, &comm);
    measure("enqueued", enqueued_batch);

    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    enqueued_batch();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    measure("graph", graph_batch);

    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    MPI_Comm_free(&comm);
    MPIX_Stream_free(&wrapped);
    MPI_Info_free(&info);
}
#endif

int main(int argc, char **argv)
{
    int ranks;
    cudaStreamCreate(&stream);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    peers[0] = (rank + ranks - 1) % ranks;
    peers[1] = (rank + 1) % ranks;
    cudaMalloc(&out, 3 * MAX_COUNT * sizeof *out);
    in = out + MAX_COUNT;

    const int counts[] = {2, 256, 3001, 16384, 250001, 1 << 20, MAX_COUNT};
    for (int each : counts) {
        count = each;
        measure("ordinary", ordinary_batch);
#ifdef MPI_LITE
        measure_streams();
#endif
    }
    MPI_Finalize();
    return 0;
}
