/* Kinds of memory are told apart, even though the driver is loaded long after MPI_Init. */
#include <dlfcn.h>

#include "cuda/memory.h"

#include "gpu_test.h"

/* Parts of the C library that nothing here links with. */
#define OTHER_LIBRARY "libBrokenLocale.so.1"
#define YET_ANOTHER_LIBRARY "libanl.so.1"

static void expect_host_and_then_no_cost(void)
{
    EXPECT_EQ(cuda_memory_of(&rank).kind, MEMORY_HOST);
    EXPECT(!cuda_may_be_loaded());
    EXPECT(!dlopen(CUDA_LIBRARY, RTLD_LAZY | RTLD_NOLOAD));
}

/* It leaves the watch on a library that the program has closed. */
static void test_other_libraries_come_and_go(void)
{
    expect_host_and_then_no_cost();
    const char *names[] = {OTHER_LIBRARY, YET_ANOTHER_LIBRARY};
    for (int i = 0; i < 2; i++) {
        void *library = dlopen(names[i], RTLD_NOW);
        EXPECT(library);
        EXPECT(cuda_may_be_loaded());
        expect_host_and_then_no_cost();
        dlclose(library);
        expect_host_and_then_no_cost();
    }
    EXPECT(!dlopen(OTHER_LIBRARY, RTLD_LAZY | RTLD_NOLOAD));
}

static void test_asking_does_not_initialize(void)
{
    int count;
    gpu_load();
    EXPECT(cuda_may_be_loaded());
    EXPECT_EQ(cuda_memory_of(&rank).kind, MEMORY_HOST);
    EXPECT_EQ(gpu.cuDeviceGetCount(&count), CUDA_ERROR_NOT_INITIALIZED);
}

static void test_kinds_on(int device)
{
    const enum memory_kind kinds[] = {
        [GPU_DEVICE] = MEMORY_DEVICE, [GPU_MANAGED] = MEMORY_MANAGED, [GPU_PINNED] = MEMORY_PINNED};
    for (int kind = 0; kind < GPU_MEMORY_KINDS; kind++) {
        cuda_context context;
        gpu_use_device(device);
        CU(cuCtxGetCurrent, &context);
        char *start = gpu_alloc(kind, 100);
        CU(cuCtxSetCurrent, NULL);

        struct cuda_memory memory = cuda_memory_of(start + 99);
        EXPECT_EQ(memory.kind, kinds[kind]);
        EXPECT_EQ(memory.device, device);
        EXPECT(memory.context == context);
        EXPECT_EQ(cuda_memory_of(new_ints(1)).kind, MEMORY_HOST);
        gpu_use_device(device);
        gpu_free(start);
    }
    EXPECT_EQ(cuda_memory_of(NULL).kind, MEMORY_HOST);
}

/* The driver knows no context for this memory, yet whoever copies it needs one. */
static void test_memory_from_a_pool_on(int device)
{
    cuda_address address;
    cuda_context context;
    gpu_use_device(device);
    CU(cuCtxGetCurrent, &context);
    CU(cuMemAllocAsync, &address, 100, NULL);
    gpu_synchronize(NULL);
    for (int current = 0; current < gpu_device_count(); current++) {
        gpu_use_device(current);
        struct cuda_memory memory = cuda_memory_of((void *)address);
        EXPECT_EQ(memory.kind, MEMORY_DEVICE);
        EXPECT(memory.context == context);
    }
    gpu_free((void *)address);
}

void run_tests(void)
{
    /* A UCX with CUDA modules has loaded and initialized the driver by now. */
    if (!dlopen(CUDA_LIBRARY, RTLD_LAZY | RTLD_NOLOAD)) {
        test_other_libraries_come_and_go();
        test_asking_does_not_initialize();
    }
    gpu_start();
    for (int device = 0; device < gpu_device_count(); device++) {
        test_kinds_on(device);
        test_memory_from_a_pool_on(device);
    }
}
