#include "cuda/device.h"

#include "cuda/context.h"

int cuda_device_count(int *count)
{
    int error = cuda_start();
    return error ? error : CUDA_CALL(cuDeviceGetCount, count);
}

int cuda_device_describe(int ordinal, struct cuda_device *device)
{
    int count, handle;
    int error = cuda_device_count(&count);
    if (!error && (ordinal < 0 || ordinal >= count))
        error = error_set(MPI_ERR_ARG, "device = %d, but this rank sees only CUDA devices 0 to %d",
                          ordinal, count - 1);
    if (!error)
        error = CUDA_CALL(cuDeviceGet, &handle, ordinal);
    if (!error)
        error = CUDA_CALL(cuDeviceGetUuid, &device->uuid, handle);
    if (!error)
        error = CUDA_CALL(cuDeviceGetAttribute, &device->mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,
                          handle);
    if (error)
        return error;

    /* A driver that is too old to know the attribute leaves it at 0. */
    int under_mps = 0;
    cuda.cuDeviceGetAttribute(&under_mps, CU_DEVICE_ATTRIBUTE_MPS_ENABLED, handle);
    device->under_mps = under_mps;
    return MPI_SUCCESS;
}

static bool has_primary_context(int ordinal)
{
    int handle, active;
    unsigned flags;
    return cuda.cuDeviceGet(&handle, ordinal) == CUDA_SUCCESS &&
           cuda.cuDevicePrimaryCtxGetState(handle, &flags, &active) == CUDA_SUCCESS && active;
}

int cuda_any_context(cuda_context *context)
{
    int count;
    int error = cuda_device_count(&count);
    if (!error)
        error = CUDA_CALL(cuCtxGetCurrent, context);
    if (error || *context)
        return error;
    for (int ordinal = 0; ordinal < count; ordinal++)
        if (has_primary_context(ordinal))
            return cuda_primary_context(ordinal, context);
    for (int ordinal = 0; ordinal < count; ordinal++)
        if (cuda_primary_context(ordinal, context) == MPI_SUCCESS)
            return MPI_SUCCESS;
    return error_set(MPI_ERR_OTHER, "no CUDA device lets this rank have a context: each is "
                                    "prohibited, in another process's exclusive use, or full");
}
