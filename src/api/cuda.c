/* Pinning, compute modes and the choice of a GPU. */
#include <mpi-ext.h>

#include "api/argument.h"
#include "cuda/device.h"
#include "cuda/pin.h"
#include "stream/gpu_choice.h"

static_assert(MPIX_CUDA_COMPUTE_MODE_DEFAULT == CU_COMPUTEMODE_DEFAULT &&
                  MPIX_CUDA_COMPUTE_MODE_PROHIBITED == CU_COMPUTEMODE_PROHIBITED &&
                  MPIX_CUDA_COMPUTE_MODE_EXCLUSIVE_PROCESS == CU_COMPUTEMODE_EXCLUSIVE_PROCESS,
              "our modes have the driver's numbers");

int MPIX_Query_cuda_support(void)
{
    struct call call = CALL;
    bool is_supported = cuda_start() == MPI_SUCCESS;
    call_end(&call);
    return is_supported;
}

int MPIX_Cuda_pin(const void *buf, MPI_Aint size)
{
    struct call call = CALL;
    arg_running(&call);
    REQUIRE(&call, buf, MPI_ERR_BUFFER, "buf is a null pointer");
    REQUIRE(&call, size > 0, MPI_ERR_ARG, "size = %" PRIdPTR " is not positive", size);
    if (call_ok(&call))
        call.error = cuda_pin(buf, size);
    return call_end(&call);
}

int MPIX_Cuda_unpin(const void *buf)
{
    struct call call = CALL;
    call.error = cuda_unpin(buf);
    return call_end(&call);
}

int MPIX_Cuda_get_compute_mode(int device, int *mode)
{
    struct call call = CALL;
    struct cuda_device described;
    ARG_POINTER(&call, mode);
    if (call_ok(&call))
        call.error = cuda_device_describe(device, &described);
    if (call_ok(&call))
        *mode = described.mode;
    return call_end(&call);
}

const char *MPIX_Cuda_compute_mode_name(int mode)
{
    static const char *const names[] = {
        [MPIX_CUDA_COMPUTE_MODE_DEFAULT] = "DEFAULT",
        [MPIX_CUDA_COMPUTE_MODE_EXCLUSIVE] = "EXCLUSIVE",
        [MPIX_CUDA_COMPUTE_MODE_PROHIBITED] = "PROHIBITED",
        [MPIX_CUDA_COMPUTE_MODE_EXCLUSIVE_PROCESS] = "EXCLUSIVE_PROCESS",
    };
    return (unsigned)mode < COUNT_OF(names) ? names[mode] : "UNKNOWN";
}

int MPIX_Cuda_select_device(MPI_Comm comm, int *device)
{
    struct call call = CALL;
    struct comm *found = ARG_INTRACOMM(&call, comm);
    ARG_POINTER(&call, device);
    if (call_ok(&call))
        call.error = gpu_choose(found, device);
    return call_end(&call);
}
