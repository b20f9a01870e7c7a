#include "datatype/device_combine.h"

#include "cuda/kernels.h"

/* In both tables, zero stands for what the GPU lacks. */
static_assert(CUDA_SWEEP == 0, "no element has the sweep as its kernel");

static const enum cuda_kernel kernel_of[KERNEL_ELEMENTS] = {
    [ELEMENT_INT8] = CUDA_COMBINE_S8,    [ELEMENT_INT16] = CUDA_COMBINE_S16,
    [ELEMENT_INT32] = CUDA_COMBINE_S32,  [ELEMENT_INT64] = CUDA_COMBINE_S64,
    [ELEMENT_UINT8] = CUDA_COMBINE_U8,   [ELEMENT_UINT16] = CUDA_COMBINE_U16,
    [ELEMENT_UINT32] = CUDA_COMBINE_U32, [ELEMENT_UINT64] = CUDA_COMBINE_U64,
    [ELEMENT_FLOAT] = CUDA_COMBINE_F32,  [ELEMENT_DOUBLE] = CUDA_COMBINE_F64,
};

static const int operation_of[KERNEL_OPERATIONS] = {
    [KERNEL_SUM] = CUDA_SUM,   [KERNEL_PROD] = CUDA_PROD, [KERNEL_MIN] = CUDA_MIN,
    [KERNEL_MAX] = CUDA_MAX,   [KERNEL_BAND] = CUDA_BAND, [KERNEL_BOR] = CUDA_BOR,
    [KERNEL_BXOR] = CUDA_BXOR, [KERNEL_LAND] = CUDA_LAND, [KERNEL_LOR] = CUDA_LOR,
    [KERNEL_LXOR] = CUDA_LXOR,
};

bool device_can_combine(const struct op *op, const struct datatype *type)
{
    return operation_of[op->operation] && op_takes(op, type) && kernel_of[type->basic->element];
}

int device_combine(const struct op *op, const struct datatype *type, void *out, const void *left,
                   const void *right, int64_t size, cuda_stream stream)
{
    if (!device_can_combine(op, type))
        return error_set(MPI_ERR_OP,
                         "the GPU cannot apply %s to %s: it has the predefined operators on "
                         "integers of up to 64 bits, float and double",
                         op->name, datatype_label(type));
    if (size == 0)
        return MPI_SUCCESS;
    /* A misaligned access would ruin the program's context for good. */
    if (((uintptr_t)out | (uintptr_t)left | (uintptr_t)right) % datatype_size(type))
        return error_set(MPI_ERR_BUFFER, "on the GPU, a buffer of %s must be aligned to %d bytes",
                         datatype_label(type), type->basic->size);

    struct cuda_scope scope;
    int error = cuda_enter_stream(stream, &scope);
    if (error)
        return error;
    struct cuda_arguments arguments = {
        {(uintptr_t)out, (uintptr_t)left, (uintptr_t)right, operation_of[op->operation]}};
    error = cuda_kernel_launch(&scope, kernel_of[type->basic->element], size / datatype_size(type),
                               arguments, stream);
    cuda_leave(&scope);
    return error;
}
