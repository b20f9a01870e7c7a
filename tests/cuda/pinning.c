/* Pinned ranges, pinned allocations, and the names of the kinds of memory. */
#include <dlfcn.h>

#include <mpi-ext.h>

#include "gpu_test.h"

#define BYTES 10000
#define KINDS_KEY "mpi_memory_alloc_kinds"
#define ASSERTED_KINDS_KEY "mpi_assert_memory_alloc_kinds"

static bool is_pinned(const void *address)
{
    unsigned type = 0;
    CU(cuPointerGetAttributes, 1, (unsigned[]){CU_POINTER_ATTRIBUTE_MEMORY_TYPE}, (void *[]){&type},
       (uintptr_t)address);
    return type == CU_MEMORYTYPE_HOST;
}

static int allocate(const char *key, const char *kinds, MPI_Aint bytes, char **memory)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, kinds);
    MPI_Info_set(info, "mpi_minimum_memory_alignment", "65536");
    int error = MPI_Alloc_mem(bytes, info, memory);
    MPI_Info_free(&info);
    return error;
}

static bool driver_is_loaded(void)
{
    return dlopen(CUDA_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
}

static void expect_all_kinds(MPI_Info info)
{
    char value[MPI_MAX_INFO_VAL];
    int length, found;
    MPI_Info_get(info, KINDS_KEY, sizeof value - 1, value, &found);
    EXPECT(found && strcmp(value, "mpi,system,cuda") == 0);
    MPI_Info_get_valuelen(info, KINDS_KEY, &length, &found);
    EXPECT_EQ(length, strlen(value));
}

static void test_only_asking_for_the_kinds_loads_the_driver(void)
{
    bool was_loaded = driver_is_loaded(); /* by a UCX with CUDA modules */
    MPI_Info of_world, copy;
    char *memory;
    int length, found;
    MPI_Comm_get_info(WORLD, &of_world);
    MPI_Info_dup(MPI_INFO_ENV, &copy);
    MPI_Info_get_valuelen(copy, "maxprocs", &length, &found);
    EXPECT_EQ(MPI_Alloc_mem(BYTES, of_world, &memory), MPI_SUCCESS);
    EXPECT_EQ(MPI_Free_mem(memory), MPI_SUCCESS);
    EXPECT_EQ(driver_is_loaded(), was_loaded);

    expect_all_kinds(of_world);
    expect_all_kinds(copy);
    expect_all_kinds(MPI_INFO_ENV);
    EXPECT_EQ(MPIX_Query_cuda_support(), MPIX_CUDA_AWARE_SUPPORT);
    MPI_Info_free(&of_world);
    MPI_Info_free(&copy);
}

static void test_pins_are_counted_and_need_no_context(void)
{
    char *bytes = (char *)new_ints(BYTES) + 3;
    cuda_context current;
    EXPECT_EQ(MPIX_Cuda_pin(bytes, BYTES), MPI_SUCCESS);
    EXPECT_EQ(MPIX_Cuda_pin(bytes, BYTES), MPI_SUCCESS);
    CU(cuCtxGetCurrent, &current);
    EXPECT(!current);
    EXPECT_EQ(MPIX_Cuda_unpin(bytes), MPI_SUCCESS);
    EXPECT(is_pinned(bytes) && is_pinned(bytes + BYTES - 1));
    EXPECT_EQ(MPIX_Cuda_unpin(bytes), MPI_SUCCESS);
    EXPECT(!is_pinned(bytes));
    EXPECT_ERROR(MPIX_Cuda_unpin(bytes), MPI_ERR_BUFFER, "no range");
}

static void test_ranges_may_touch_but_not_overlap(void)
{
    char *middle = (char *)new_ints(BYTES) + BYTES;
    EXPECT_EQ(MPIX_Cuda_pin(middle, BYTES), MPI_SUCCESS);
    EXPECT_ERROR(MPIX_Cuda_pin(middle, BYTES - 1), MPI_ERR_BUFFER, "overlap the 10000 pinned");
    EXPECT_ERROR(MPIX_Cuda_pin(middle - 1, 2), MPI_ERR_BUFFER, "overlap");
    EXPECT_ERROR(MPIX_Cuda_pin(middle + BYTES - 1, 2), MPI_ERR_BUFFER, "overlap");
    EXPECT_ERROR(MPIX_Cuda_unpin(middle + 1), MPI_ERR_BUFFER, "no range");
    for (int side = -1; side <= 1; side += 2) {
        EXPECT_EQ(MPIX_Cuda_pin(middle + side * BYTES, BYTES), MPI_SUCCESS);
        EXPECT_EQ(MPIX_Cuda_unpin(middle + side * BYTES), MPI_SUCCESS);
    }
    EXPECT_EQ(MPIX_Cuda_unpin(middle), MPI_SUCCESS);
}

static void test_what_cannot_be_pinned(void)
{
    const char *causes[] = {[GPU_DEVICE] = "is device memory",
                            [GPU_MANAGED] = "is managed memory",
                            [GPU_PINNED] = "pinned already"};
    for (int kind = 0; kind < GPU_MEMORY_KINDS; kind++) {
        void *memory = gpu_alloc(kind, BYTES);
        EXPECT_ERROR(MPIX_Cuda_pin(memory, BYTES), MPI_ERR_BUFFER, causes[kind]);
        gpu_free(memory);
    }
    char *bytes = (char *)new_ints(BYTES);
    CU(cuMemHostRegister, bytes + BYTES, BYTES, 0);
    EXPECT_ERROR(MPIX_Cuda_pin(bytes, 2L * BYTES), MPI_ERR_BUFFER, "are pinned already");
    CU(cuMemHostUnregister, bytes + BYTES);
    EXPECT_ERROR(MPIX_Cuda_pin((void *)64, 64), MPI_ERR_BUFFER, "not all ordinary");
    EXPECT_ERROR(MPIX_Cuda_pin(NULL, 1), MPI_ERR_BUFFER, "null pointer");
    EXPECT_ERROR(MPIX_Cuda_pin(bytes, 0), MPI_ERR_ARG, "size = 0");
}

static void test_kernels_reach_what_is_pinned_during_a_capture(void)
{
    cuda_stream stream = gpu_stream_create();
    int *ints = new_ints(BYTES);
    gpu_begin_capture(stream);
    EXPECT_EQ(MPIX_Cuda_pin(ints, BYTES * sizeof *ints), MPI_SUCCESS);
    gpu_add(ints, BYTES, 5, stream);
    cuda_executable executable = gpu_instantiate(gpu_end_capture(stream));
    gpu_launch(executable, stream);
    gpu_synchronize(stream);
    EXPECT_EQ(ints[BYTES - 1], 4);
    gpu_destroy(executable);
    gpu_stream_destroy(stream);
    EXPECT_EQ(MPIX_Cuda_unpin(ints), MPI_SUCCESS);
}

static void check_allocation(const char *key, const char *kinds, bool pinned)
{
    char *memory;
    EXPECT_EQ(allocate(key, kinds, BYTES, &memory), MPI_SUCCESS);
    EXPECT_EQ((uintptr_t)memory % 65536, 0);
    EXPECT_EQ(is_pinned(memset(memory, 1, BYTES)), pinned);
    EXPECT_EQ(is_pinned(memory + BYTES - 1), pinned);
    EXPECT_EQ(MPI_Free_mem(memory), MPI_SUCCESS);
    EXPECT(!is_pinned(memory));
}

static void test_allocation(void)
{
    check_allocation(KINDS_KEY, "cuda:host", true);
    check_allocation(ASSERTED_KINDS_KEY, "cuda:host", true);
    check_allocation(KINDS_KEY, "rocm:host,cuda:device,cuda:host,system", true);
    check_allocation(KINDS_KEY, "system,cuda:host", false);

    char *memory;
    EXPECT_ERROR(allocate(KINDS_KEY, "cuda:device", 1, &memory), MPI_ERR_INFO_VALUE,
                 KINDS_KEY " = \"cuda:device\"");
    EXPECT_ERROR(allocate(KINDS_KEY, "cuda:host", 1L << 50, &memory), MPI_ERR_NO_MEM,
                 "cuMemHostAlloc");
    EXPECT_EQ(allocate(KINDS_KEY, "cuda:host", 0, &memory), MPI_SUCCESS);
    EXPECT_EQ(MPI_Free_mem(memory), MPI_SUCCESS);

    MPI_Alloc_mem(BYTES, MPI_INFO_NULL, &memory);
    MPIX_Cuda_pin(memory, BYTES);
    EXPECT_ERROR(MPI_Free_mem(memory), MPI_ERR_BASE, "still pinned");
    MPIX_Cuda_unpin(memory);
    EXPECT_EQ(MPI_Free_mem(memory), MPI_SUCCESS);
}

static char pinned_to_the_end[BYTES];

static void unpin_after_finalize(void)
{
    EXPECT(is_pinned(pinned_to_the_end));
    EXPECT_EQ(MPIX_Cuda_unpin(pinned_to_the_end), MPI_SUCCESS);
    EXPECT(!is_pinned(pinned_to_the_end));
}

void run_tests(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    test_only_asking_for_the_kinds_loads_the_driver();
    gpu_load();
    test_pins_are_counted_and_need_no_context();
    gpu_start();
    test_ranges_may_touch_but_not_overlap();
    test_what_cannot_be_pinned();
    test_kernels_reach_what_is_pinned_during_a_capture();
    test_allocation();
    MPIX_Cuda_pin(pinned_to_the_end, BYTES);
    atexit(unpin_after_finalize);
}
