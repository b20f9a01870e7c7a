#include "cuda/memory.h"

#include "cuda/context.h"

/* Behind a stub or a driver that is too old, do not try again for every buffer. */
static bool driver_answers(void)
{
    static bool unusable;
    if (unusable || !cuda_is_loaded())
        return false;
    unusable = cuda_load() != MPI_SUCCESS;
    return !unusable;
}

/* Memory from cudaMallocAsync or cuMemMap belongs to a device, and to none of its contexts. */
static cuda_context context_on(int ordinal)
{
    cuda_context context;
    int device, current_device;
    if (cuda.cuDeviceGet(&device, ordinal) == CUDA_SUCCESS &&
        cuda.cuCtxGetDevice(&current_device) == CUDA_SUCCESS && current_device == device &&
        cuda.cuCtxGetCurrent(&context) == CUDA_SUCCESS)
        return context;
    if (cuda_primary_context(ordinal, &context))
        error_fatal("a buffer is on CUDA device %d, but %s", ordinal, error_description());
    return context;
}

struct cuda_memory cuda_memory_query(const void *pointer)
{
    struct cuda_memory memory = {.kind = MEMORY_HOST};
    unsigned type = 0;
    unsigned managed = 0;
    unsigned attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                             CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_CONTEXT};
    void *values[] = {&type, &managed, &memory.device, &memory.context};

    /* The query fails until the program has initialized CUDA, when it has no CUDA memory either. */
    if (!driver_answers() ||
        cuda.cuPointerGetAttributes(COUNT_OF(values), attributes, values, (uintptr_t)pointer) ||
        !type)
        return (struct cuda_memory){.kind = MEMORY_HOST};

    memory.kind = managed                      ? MEMORY_MANAGED
                  : type == CU_MEMORYTYPE_HOST ? MEMORY_PINNED
                                               : MEMORY_DEVICE;
    if (!memory.context)
        memory.context = context_on(MAX(memory.device, 0));
    return memory;
}
