/* Ordinary calls take buffers in every kind of GPU memory, with any datatype. */
#include "gpu_test.h"

#include "../mpi/file_test.h"

/* Eager, just past that, and several staging windows long. */
static const int counts[] = {1, 9000, 300001};

static enum gpu_memory kind;

/* Arrays on the GPU that the next free_arrays() frees. */
static int *arrays[16];
static int array_count;

static int *on_gpu(const int *values, int count)
{
    return arrays[array_count++] = gpu_ints(kind, values, count);
}

static void free_arrays(void)
{
    while (array_count)
        gpu_free(arrays[--array_count]);
    release_arrays();
}

static void messages(int count, int stride)
{
    MPI_Datatype type = stride == 1 ? MPI_INT : spaced_int;
    int *out = on_gpu(new_pattern(count, rank), count);
    int *in = on_gpu(new_ints(count * stride + 1), count * stride + 1), *host = new_ints(count);
    MPI_Sendrecv(out, count, MPI_INT, right, 0, in, count + (stride == 1), type, left, 0, WORLD,
                 MPI_STATUS_IGNORE);
    int *got = gpu_read_ints(in, count * stride + 1);
    EXPECT_PATTERN(got, count, stride, left);
    EXPECT_EQ(got[count * stride], -1);

    MPI_Request request;
    MPI_Issend(in, count, type, left, 1, WORLD, &request);
    MPI_Recv(host, count, MPI_INT, right, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(host, count, 1, rank);
}

/* Only some ranks have their buffers on the GPU. */
static void collectives(int count)
{
    bool here = rank % 2 == 0;
    int *mine = here ? on_gpu(new_pattern(count, rank), count) : new_pattern(count, rank);
    int *all = here ? on_gpu(new_ints(size * count), size * count) : new_ints(size * count);
    int *sizes = new_ints(size), *starts = new_ints(size);
    for (int peer = 0; peer < size; peer++) {
        sizes[peer] = count;
        starts[peer] = peer * count;
    }
    COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, mine, count, MPI_INT, all, sizes, starts, MPI_INT,
               WORLD);
    COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, MPI_IN_PLACE, 0, MPI_INT, all, count, MPI_INT, WORLD);
    EXPECT_PATTERN(gpu_read_ints(all + left * count, count), count, 1, rank);

    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, all, count, MPI_INT, MPI_SUM, WORLD);
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, mine, count, MPI_INT, size - 1, WORLD);
    EXPECT_PATTERN(gpu_read_ints(mine, count), count, 1, size - 1);
    int sum = 0;
    for (int peer = 0; peer < size; peer++)
        sum += pattern(peer, count - 1);
    EXPECT_EQ(*gpu_read_ints(all + count - 1, 1), sum);
}

static void add_ints(void *in, void *inout, int *length, MPI_Datatype *)
{
    for (int i = 0; i < *length; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

static void local_calls(void)
{
    enum {
        COUNT = 100,
        BYTES = COUNT * sizeof(int)
    };
    int *data = on_gpu(new_pattern(COUNT, 3), COUNT), *packed = on_gpu(new_ints(COUNT), COUNT);
    int *spread = on_gpu(new_ints(2 * COUNT), 2 * COUNT), position = 0;
    MPI_Pack(data, COUNT, MPI_INT, packed, BYTES, &position, WORLD);
    MPI_Unpack(packed, BYTES, &(int){0}, spread, COUNT, spaced_int, WORLD);
    EXPECT_PATTERN(gpu_read_ints(spread, 2 * COUNT), COUNT, 2, 3);

    MPI_Op op;
    MPI_Op_create(add_ints, true, &op);
    MPI_Reduce_local(data, packed, COUNT, MPI_INT, op);
    MPI_Reduce_local(data, packed, COUNT, MPI_INT, MPI_SUM);
    EXPECT_EQ(*gpu_read_ints(packed + 7, 1), 3 * pattern(3, 7));
    MPI_Op_free(&op);
}

/* Both the window and the origin's buffers are on the GPU. */
static void one_sided(int count)
{
    int *data = on_gpu(new_pattern(count, rank), count), *back = on_gpu(new_ints(count), count);
    int *exposed = on_gpu(new_ints(2 * count), 2 * count);
    MPI_Win win;
    MPI_Win_create(exposed, 2 * count * (MPI_Aint)sizeof(int), 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_fence(0, win);
    MPI_Put(data, count, MPI_INT, right, 0, count, spaced_int, win);
    MPI_Win_fence(0, win);
    MPI_Get_accumulate(data, count, MPI_INT, back, count, MPI_INT, right, 0, count, spaced_int,
                       MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    EXPECT_PATTERN(gpu_read_ints(back, count), count, 1, rank);
    EXPECT_EQ(*gpu_read_ints(exposed + 2 * count - 2, 1), 2 * pattern(left, count - 1));
}

/* Written through aggregators, and read by each rank alone. */
static void files(int count)
{
    int *data = on_gpu(new_pattern(count, rank), count);
    int *back = on_gpu(new_ints(2 * count), 2 * count);
    MPI_File file = open_file(SCRATCH);
    set_cyclic_view(file, size);
    MPI_File_write_at_all(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, back, count, spaced_int, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    EXPECT_PATTERN(gpu_read_ints(back, 2 * count), count, 2, rank);
}

void run_tests(void)
{
    MPI_Bcast(&(int){0}, 1, MPI_INT, 0, WORLD); /* the library looks for CUDA before it is loaded */
    gpu_start();
    make_folder();
    for (kind = 0; kind < GPU_MEMORY_KINDS; kind++) {
        for (int i = 0; i < COUNT_OF(counts) - (kind != GPU_DEVICE); i++) {
            form = (kind + i) % FORMS;
            messages(counts[i], 1);
            messages(counts[i] / 2 + 1, 2);
            collectives(counts[i]);
            free_arrays();
            one_sided(counts[i] / 4 + 1);
            files(counts[i] / 2 + 1);
            free_arrays();
        }
        local_calls();
        free_arrays();
    }
    remove_folder();
}
