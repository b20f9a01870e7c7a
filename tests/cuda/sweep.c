/* The GPU's sweep moves the bytes that the host's does. */
#include "base/handle.h"
#include "datatype/device_sweep.h"

#include "gpu_test.h"

#define AREA_INTS 4096
#define AREA_BYTES (AREA_INTS * (int)sizeof(int))
#define MIDDLE (AREA_BYTES / 2) /* types reach both ways from here */

static cuda_stream stream;

/* The same two areas on the host and on the GPU. */
struct areas {
    int *memory, *packed;
    int *gpu_memory, *gpu_packed;
};

static int *new_noise(void)
{
    static unsigned state = 1;
    int *noise = new_ints(AREA_INTS);
    for (int i = 0; i < AREA_INTS; i++)
        noise[i] = (int)(rand_r(&state) * 2654435761U);
    return noise;
}

static struct areas new_areas(enum gpu_memory kind)
{
    int *memory = new_noise();
    int *packed = new_noise();
    return (struct areas){memory, packed, gpu_ints(kind, memory, AREA_INTS),
                          gpu_ints(kind, packed, AREA_INTS)};
}

static void expect_same_and_free(struct areas areas)
{
    gpu_synchronize(stream);
    EXPECT(!memcmp(gpu_read_ints(areas.gpu_memory, AREA_INTS), areas.memory, AREA_BYTES));
    EXPECT(!memcmp(gpu_read_ints(areas.gpu_packed, AREA_INTS), areas.packed, AREA_BYTES));
    gpu_free(areas.gpu_memory);
    gpu_free(areas.gpu_packed);
    release_arrays();
}

struct piece {
    MPI_Datatype type;
    int count;
    enum sweep_direction direction;
    int memory_skew, packed_skew;
    int head, tail; /* bytes left out */
};

static void sweep_both(struct areas areas, struct piece piece)
{
    int origin = MIDDLE + piece.memory_skew;
    struct buffer buffer = {(char *)areas.memory + origin, piece.count,
                            .type = handle_object(piece.type)};
    int64_t length = buffer_size(&buffer) - piece.head - piece.tail;
    char *packed = (char *)areas.packed + piece.packed_skew;
    if (piece.direction == SWEEP_PACK)
        buffer_pack(&buffer, piece.head, length, packed);
    else
        buffer_unpack(&buffer, piece.head, length, packed);

    buffer.base = (char *)areas.gpu_memory + origin;
    packed = (char *)areas.gpu_packed + piece.packed_skew;
    EXPECT_EQ(device_sweep(&buffer, piece.head, length, packed, piece.direction, stream), 0);
}

static MPI_Datatype vector(int count, int length, int stride, MPI_Datatype item)
{
    MPI_Datatype type;
    MPI_Type_vector(count, length, stride, item, &type);
    return type;
}

/* Each thing that can narrow the moves does so once alone, which would show as a fault. */
static void check_type(MPI_Datatype type)
{
    const struct piece pieces[] = {
        {.count = 1},
        {.count = 3},
        {.count = 2, .memory_skew = 2},
        {.count = 2, .packed_skew = 4},
        {.count = 2, .head = 1, .tail = 15},
        {.count = 2, .tail = 3},
    };
    for (int i = 0; i < 2 * COUNT_OF(pieces); i++) {
        struct piece piece = pieces[i / 2];
        piece.type = type;
        piece.direction = i % 2 ? SWEEP_UNPACK : SWEEP_PACK;
        struct areas areas = new_areas(i % GPU_MEMORY_KINDS);
        sweep_both(areas, piece);
        expect_same_and_free(areas);
    }
}

static void test_layouts(void)
{
    MPI_Datatype types[12];
    MPI_Type_contiguous(9, MPI_INT, &types[0]);
    types[1] = vector(7, 4, 8, MPI_INT);
    types[2] = vector(5, 2, -6, MPI_DOUBLE);
    types[3] = vector(11, 3, 5, MPI_CHAR);
    MPI_Type_create_hvector(4, 16, 24, MPI_CHAR, &types[4]);
    MPI_Type_create_resized(types[1], 0, 212, &types[5]);
    MPI_Type_create_hindexed(3, (int[]){16, 32, 16}, (MPI_Aint[]){64, -48, 18}, MPI_CHAR,
                             &types[6]);
    MPI_Type_indexed(7, (int[]){1, 3, 2, 1, 5, 1, 2}, (int[]){40, 2, 9, 0, 20, 30, 14}, MPI_SHORT,
                     &types[7]);
    MPI_Type_create_subarray(3, (int[]){5, 6, 8}, (int[]){2, 3, 4}, (int[]){1, 2, 4}, MPI_ORDER_C,
                             MPI_FLOAT, &types[8]);
    MPI_Type_create_struct(4, (int[]){1, 2, 1, 1}, (MPI_Aint[]){0, 100, 300, 700},
                           (MPI_Datatype[]){types[7], types[3], types[1], types[7]}, &types[9]);
    types[10] = vector(2, 1, -1, types[9]);
    MPI_Type_create_hindexed_block(1, 32, (MPI_Aint[]){-40}, MPI_CHAR, &types[11]);
    for (int i = 0; i < COUNT_OF(types); i++) {
        if (i % size == rank)
            check_type(types[i]);
        MPI_Type_free(&types[i]);
    }
    check_type(MPI_DOUBLE_INT);
}

/* Each later type would take over the earlier one's room, were that given away too soon. */
static void sweep_with_short_lived_types(struct areas areas)
{
    for (int i = 0; i < 3; i++) {
        MPI_Datatype type = vector(8, 1, 2 + i, MPI_INT);
        sweep_both(areas, (struct piece){type, 2, SWEEP_PACK, .packed_skew = 64 * i});
        MPI_Type_free(&type);
    }
}

/* Nothing may wait for the stream either, or this would hang. */
static void test_types_freed_behind_a_waiting_stream(void)
{
    struct areas areas = new_areas(GPU_DEVICE);
    struct gpu_gate *gate = gpu_close_gate(stream);
    sweep_with_short_lived_types(areas);
    gpu_open_gate(gate);
    expect_same_and_free(areas);
}

static void test_graph_outlives_its_types(void)
{
    struct areas areas = new_areas(GPU_DEVICE);
    for (int i = 0; i < AREA_INTS; i++)
        areas.memory[i] ^= 1; /* the GPU gets these only after the capture */
    gpu_begin_capture(stream);
    sweep_with_short_lived_types(areas);
    cuda_executable executable = gpu_instantiate(gpu_end_capture(stream));

    gpu_copy(areas.gpu_memory, areas.memory, AREA_BYTES);
    gpu_launch(executable, stream);
    gpu_destroy(executable);
    expect_same_and_free(areas);
}

/* More items than threads, from a table larger than the room that is set aside at first. */
static void test_large_layout(void)
{
    enum {
        BLOCKS = 6000,
        LENGTH = 89,
    };
    int *places = new_ints(BLOCKS);
    for (int i = 0; i < BLOCKS; i++)
        places[i] = 100 * i + i % 7;
    MPI_Datatype type;
    MPI_Type_create_indexed_block(BLOCKS, LENGTH, places, MPI_CHAR, &type);
    int *memory = new_pattern(25 * BLOCKS, rank);
    struct buffer buffer = {memory, 1, .type = handle_object(type)};
    char *expected = buffer_packed_copy(&buffer);

    buffer.base = gpu_ints(GPU_DEVICE, memory, 25 * BLOCKS);
    char *packed = gpu_alloc(GPU_PINNED, buffer_size(&buffer));
    EXPECT_EQ(device_sweep(&buffer, 0, buffer_size(&buffer), packed, SWEEP_PACK, stream), 0);
    gpu_synchronize(stream);
    EXPECT(!memcmp(packed, expected, buffer_size(&buffer)));
    free(expected);
    gpu_free(packed);
    gpu_free(buffer.base);
    MPI_Type_free(&type);
}

static void test_one_type_on_every_device(void)
{
    for (int device = 0; device < gpu_device_count(); device++) {
        gpu_use_device(device);
        stream = gpu_stream_create();
        struct areas areas = new_areas(GPU_DEVICE);
        CU(cuCtxSetCurrent, NULL);
        sweep_both(areas, (struct piece){spaced_int, 10, .direction = SWEEP_UNPACK});
        gpu_use_device(device);
        expect_same_and_free(areas);
        gpu_stream_destroy(stream);
    }
}

void run_tests(void)
{
    gpu_start();
    stream = gpu_stream_create();
    /* Whichever comes first must load the kernels: within a capture, or ahead of a wait. */
    if (rank % 2 == 0)
        test_graph_outlives_its_types();
    EXPECT_EQ(device_prepare(stream), MPI_SUCCESS);
    test_types_freed_behind_a_waiting_stream();
    test_layouts();
    if (size == 1)
        test_large_layout();
    gpu_stream_destroy(stream);
    test_one_type_on_every_device();
}
