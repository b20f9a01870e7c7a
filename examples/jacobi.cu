/*
 * Jacobi iteration on a plate whose top edge is hot, with a band of rows for each rank. It gives
 * the same answer three ways:
 *
 *     jacobi cpu     in host memory
 *     jacobi gpu     with device pointers in ordinary MPI calls
 *     jacobi graph   with the kernels and the messages replayed as one CUDA graph
 *
 * Build it with:  nvcc -ccbin mpicxx jacobi.cu -o jacobi
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 256
#define HEIGHT 256
#define STEPS 200

static int rows, above, below;

static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "jacobi: %s\n", cudaGetErrorString(error));
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* Row 0 and the row after the last are the halo. The first and last columns stay cold. */
__host__ __device__ static void relax(const double *from, double *to, int row, int column)
{
    int at = row * WIDTH + column;
    if (column > 0 && column < WIDTH - 1)
        to[at] = (from[at - WIDTH] + from[at + WIDTH] + from[at - 1] + from[at + 1]) / 4;
}

__global__ static void relax_all(const double *from, double *to)
{
    relax(from, to, 1 + blockIdx.x, threadIdx.x);
}

static void exchange(double *band)
{
    MPI_Sendrecv(band + WIDTH, WIDTH, MPI_DOUBLE, above, 0, band + (rows + 1) * WIDTH, WIDTH,
                 MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(band + rows * WIDTH, WIDTH, MPI_DOUBLE, below, 0, band, WIDTH, MPI_DOUBLE, above,
                 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void on_cpu(double *bands[2])
{
    for (int step = 0; step < STEPS; step++) {
        for (int row = 1; row <= rows; row++)
            for (int column = 0; column < WIDTH; column++)
                relax(bands[step % 2], bands[1 - step % 2], row, column);
        exchange(bands[1 - step % 2]);
    }
}

static void with_ordinary_calls(double *bands[2], cudaStream_t stream)
{
    for (int step = 0; step < STEPS; step++) {
        relax_all<<<rows, WIDTH, 0, stream>>>(bands[step % 2], bands[1 - step % 2]);
        check(cudaStreamSynchronize(stream));
        exchange(bands[1 - step % 2]);
    }
}

static MPI_Comm communicator_on(cudaStream_t stream)
{
    MPI_Info info;
    MPIX_Stream wrapped;
    MPI_Comm comm;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &stream, sizeof stream);
    MPIX_Stream_create(info, &wrapped);
    MPIX_Stream_comm_create(MPI_COMM_WORLD, wrapped, &comm);
    MPIX_Stream_free(&wrapped);
    MPI_Info_free(&info);
    return comm;
}

/* A graph freezes its addresses, so it holds two steps: there and back. */
static void as_graph(double *bands[2], cudaStream_t stream)
{
    MPI_Comm comm = communicator_on(stream);
    cudaGraph_t graph;
    cudaGraphExec_t two_steps;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int step = 0; step < 2; step++) {
        double *band = bands[1 - step];
        relax_all<<<rows, WIDTH, 0, stream>>>(bands[step], band);
        MPIX_Send_enqueue(band + WIDTH, WIDTH, MPI_DOUBLE, above, 0, comm);
        MPIX_Send_enqueue(band + rows * WIDTH, WIDTH, MPI_DOUBLE, below, 0, comm);
        MPIX_Recv_enqueue(band, WIDTH, MPI_DOUBLE, above, 0, comm, MPI_STATUS_IGNORE);
        MPIX_Recv_enqueue(band + (rows + 1) * WIDTH, WIDTH, MPI_DOUBLE, below, 0, comm,
                          MPI_STATUS_IGNORE);
    }
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&two_steps, graph, 0));
    for (int step = 0; step < STEPS; step += 2)
        check(cudaGraphLaunch(two_steps, stream));
    check(cudaStreamSynchronize(stream));
    check(cudaGraphExecDestroy(two_steps));
    check(cudaGraphDestroy(graph));
    MPI_Comm_free(&comm);
}

static void on_gpu(double *both_bands, size_t cells, void (*solve)(double *[2], cudaStream_t))
{
    int device;
    double *copy;
    cudaStream_t stream;
    size_t bytes = 2 * cells * sizeof *copy;
    MPIX_Cuda_select_device(MPI_COMM_WORLD, &device);
    check(cudaSetDevice(device));
    check(cudaStreamCreate(&stream));
    check(cudaMalloc(&copy, bytes));
    check(cudaMemcpy(copy, both_bands, bytes, cudaMemcpyHostToDevice));
    double *bands[] = {copy, copy + cells};
    solve(bands, stream);
    check(cudaMemcpy(both_bands, copy, bytes, cudaMemcpyDeviceToHost));
    check(cudaFree(copy));
    check(cudaStreamDestroy(stream));
}

int main(int argc, char **argv)
{
    int rank, size;
    const char *mode = argc > 1 ? argv[1] : "graph";
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    rows = HEIGHT / size + (rank < HEIGHT % size);
    above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    below = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;

    size_t cells = (rows + 2) * WIDTH;
    double *plate = (double *)calloc(2 * cells, sizeof *plate);
    double *bands[] = {plate, plate + cells};
    for (int column = 0; column < WIDTH && rank == 0; column++)
        bands[0][column] = bands[1][column] = 100;
    if (strcmp(mode, "cpu") == 0)
        on_cpu(bands);
    else
        on_gpu(plate, cells, strcmp(mode, "gpu") == 0 ? with_ordinary_calls : as_graph);

    double heat = 0, total = 0;
    for (int at = WIDTH; at < (rows + 1) * WIDTH; at++)
        heat += plate[at];
    MPI_Reduce(&heat, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("mean temperature after %d steps: %.9f\n", STEPS, total / (WIDTH * HEIGHT));
    free(plate);
    MPI_Finalize();
    return 0;
}
