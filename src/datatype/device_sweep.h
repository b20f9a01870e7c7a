/* The layout sweep on the GPU. */
#pragma once

#include "cuda/abi.h"
#include "datatype/buffer.h"

/*
 * Readies the stream's context for device_sweep() and device_combine(), which otherwise do it on
 * first use. Loading kernels may wait for every stream of the context, so call this before any of
 * them is made to wait for something that only this thread can bring about.
 */
int device_prepare(cuda_stream stream);

/*
 * Enqueues, or captures, a move of the packed bytes from `from` to `from + length` to or from
 * `packed`. Kernels of the stream's context must be able to reach both sides. No context need be
 * current. The type may be destroyed at once: streams and graphs keep what they need of it.
 */
int device_sweep(const struct buffer *buffer, int64_t from, int64_t length, void *packed,
                 enum sweep_direction direction, cuda_stream stream);

/* For datatype_destroy(). It does not call CUDA. */
void device_layout_release(struct device_layout *layout);
