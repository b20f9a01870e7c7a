#include "gpu_test.h"

#include <dlfcn.h>

#include "add_kernel.h"

#define MOST_DEVICES 64
#define MOST_GATES 1024
#define BLOCK_THREADS 128

struct gpu_driver gpu;

struct gpu_gate {
    _Atomic uint32_t open;
};

/* All made up front, since allocating or loading behind a closed gate could deadlock. */
static struct device {
    cuda_stream copies;
    cuda_function add;
    struct gpu_gate *gates;
    int gates_used;
} devices[MOST_DEVICES];

void gpu_load(void)
{
    void *library = dlopen(CUDA_LIBRARY, RTLD_NOW);
    EXPECT(library);
    cuda_lookup *look_up = (cuda_lookup *)dlsym(library, CUDA_LOOKUP_SYMBOL);
    EXPECT(look_up);
#define LOOK_UP(name, ...) \
    EXPECT(!look_up(#name, (void **)&gpu.name, CUDA_ABI_VERSION, 0, NULL) && gpu.name);
    ALL_FUNCTIONS(LOOK_UP)
}

int gpu_device_count(void)
{
    int count;
    CU(cuInit, 0);
    CU(cuDeviceGetCount, &count);
    return count;
}

void gpu_start(void)
{
    gpu_load();
    gpu_use_device(rank % gpu_device_count());
}

static struct device *current_device(void)
{
    int device;
    CU(cuCtxGetDevice, &device);
    EXPECT(device < MOST_DEVICES);
    return &devices[device];
}

void gpu_use_device(int ordinal)
{
    int handle;
    cuda_context context;
    CU(cuDeviceGet, &handle, ordinal);
    CU(cuDevicePrimaryCtxRetain, &context, handle);
    CU(cuCtxSetCurrent, context);

    struct device *device = current_device();
    if (device->copies)
        return;
    cuda_module module;
    CU(cuModuleLoadData, &module, add_ptx);
    CU(cuModuleGetFunction, &device->add, module, "add_to_ints");
    device->copies = gpu_stream_create();
    device->gates = gpu_alloc(GPU_PINNED, MOST_GATES * sizeof *device->gates);
}

void *gpu_alloc(enum gpu_memory kind, size_t bytes)
{
    cuda_address address;
    void *pinned;
    bytes += bytes == 0;
    if (kind == GPU_DEVICE)
        CU(cuMemAlloc, &address, bytes);
    else if (kind == GPU_MANAGED)
        CU(cuMemAllocManaged, &address, bytes, CU_MEM_ATTACH_GLOBAL);
    else
        CU(cuMemHostAlloc, &pinned, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    return kind == GPU_DEVICE || kind == GPU_MANAGED ? (void *)address : pinned;
}

void gpu_free(void *memory)
{
    unsigned type = 0;
    unsigned managed = 0;
    unsigned attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    CU(cuPointerGetAttributes, 2, attributes, (void *[]){&type, &managed}, (uintptr_t)memory);
    if (type == CU_MEMORYTYPE_HOST && !managed)
        CU(cuMemFreeHost, memory);
    else
        CU(cuMemFree, (uintptr_t)memory);
}

void gpu_copy(void *to, const void *from, size_t bytes)
{
    gpu_copy_async(to, from, bytes, current_device()->copies);
    gpu_synchronize(current_device()->copies);
}

int *gpu_ints(enum gpu_memory kind, const int *values, int count)
{
    int *ints = gpu_alloc(kind, count * sizeof *ints);
    gpu_copy(ints, values, count * sizeof *ints);
    return ints;
}

int *gpu_read_ints(const int *ints, int count)
{
    int *values = new_ints(count);
    gpu_copy(values, ints, count * sizeof *ints);
    return values;
}

cuda_stream gpu_stream_create(void)
{
    cuda_stream stream;
    CU(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    return stream;
}

void gpu_stream_destroy(cuda_stream stream)
{
    CU(cuStreamDestroy, stream);
}

void gpu_synchronize(cuda_stream stream)
{
    CU(cuStreamSynchronize, stream);
}

void gpu_copy_async(void *to, const void *from, size_t bytes, cuda_stream stream)
{
    CU(cuMemcpyAsync, (uintptr_t)to, (uintptr_t)from, bytes, stream);
}

void gpu_add(int *ints, int count, int addend, cuda_stream stream)
{
    CU(cuLaunchKernel, current_device()->add, count / BLOCK_THREADS + 1, 1, 1, BLOCK_THREADS, 1, 1,
       0, stream, (void *[]){&ints, &count, &addend}, NULL);
}

struct gpu_gate *gpu_close_gate(cuda_stream stream)
{
    struct device *device = current_device();
    EXPECT(device->gates_used < MOST_GATES);
    struct gpu_gate *gate = &device->gates[device->gates_used++];
    gate->open = false;
    CU(cuStreamWaitValue32, stream, (uintptr_t)gate, true, CU_STREAM_WAIT_VALUE_EQ);
    return gate;
}

void gpu_open_gate(struct gpu_gate *gate)
{
    gate->open = true;
}

void gpu_begin_capture(cuda_stream stream)
{
    CU(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
}

cuda_graph gpu_end_capture(cuda_stream stream)
{
    cuda_graph graph;
    CU(cuStreamEndCapture, stream, &graph);
    return graph;
}

cuda_executable gpu_instantiate(cuda_graph graph)
{
    cuda_executable executable;
    CU(cuGraphInstantiateWithFlags, &executable, graph, 0);
    CU(cuGraphDestroy, graph);
    return executable;
}

void gpu_update(cuda_executable executable, cuda_graph graph)
{
    struct cuda_update_result result;
    CU(cuGraphExecUpdate, executable, graph, &result);
    CU(cuGraphDestroy, graph);
}

void gpu_launch(cuda_executable executable, cuda_stream stream)
{
    CU(cuGraphLaunch, executable, stream);
}

void gpu_destroy(cuda_executable executable)
{
    CU(cuGraphExecDestroy, executable);
}
