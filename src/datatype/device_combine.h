/* The predefined reduction operators on the GPU. */
#pragma once

#include "cuda/abi.h"
#include "datatype/op.h"

/* Whether the GPU has this operator for this type: integers of up to 64 bits, float and double. */
bool device_can_combine(const struct op *op, const struct datatype *type);

/*
 * Enqueues, or captures, out = left op right on `size` bytes, with the results of op_combine().
 * `out` may be either input. All three are aligned to the type's size, and kernels of the stream's
 * context can reach them. What the GPU cannot combine is MPI_ERR_OP, even when `size` is 0.
 */
int device_combine(const struct op *op, const struct datatype *type, void *out, const void *left,
                   const void *right, int64_t size, cuda_stream stream);
