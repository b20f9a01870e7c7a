/*
 * CUDA for test programs, from whichever libcuda.so.1 they find: the test driver, or a real one.
 * Nothing is loaded before gpu_load() or gpu_start(). A helper that fails ends the job.
 */
#pragma once

#undef COUNT_OF /* the library's, in a test that has included its headers first */
#include "../mpi/test.h"
#include "abi.h"

/* For what the helpers below do not cover: CU(cuEventRecord, event, stream). */
extern struct gpu_driver {
    ALL_FUNCTIONS(CUDA_FUNCTION_POINTER)
} gpu;
#define CU(function, ...) EXPECT_EQ(gpu.function(__VA_ARGS__), CUDA_SUCCESS)

/* Fills that table, without initializing CUDA. */
void gpu_load(void);

/* Also makes a device current, as cudaSetDevice would. Ranks take the devices in turn. */
void gpu_start(void);
void gpu_use_device(int ordinal);
int gpu_device_count(void);

enum gpu_memory {
    GPU_DEVICE,
    GPU_MANAGED,
    GPU_PINNED,
    GPU_MEMORY_KINDS,
};

/* Freeing waits for all streams. */
void *gpu_alloc(enum gpu_memory kind, size_t bytes);
void gpu_free(void *memory);

/* Between any two kinds of memory. It returns when done, and waits for no stream of the test's. */
void gpu_copy(void *to, const void *from, size_t bytes);

/* A copy of `count` ints on the GPU, for gpu_free(); and one on the host, as from new_ints(). */
int *gpu_ints(enum gpu_memory kind, const int *values, int count);
int *gpu_read_ints(const int *ints, int count);

/* Streams are non-blocking. */
cuda_stream gpu_stream_create(void);
void gpu_stream_destroy(cuda_stream stream);
void gpu_synchronize(cuda_stream stream);

/* These enqueue, or are captured. */
void gpu_copy_async(void *to, const void *from, size_t bytes, cuda_stream stream);
void gpu_add(int *ints, int count, int addend, cuda_stream stream);

/* Holds up the stream until gpu_open_gate(), which calls no CUDA. */
struct gpu_gate *gpu_close_gate(cuda_stream stream);
void gpu_open_gate(struct gpu_gate *gate);

/* In global mode, the strictest. */
void gpu_begin_capture(cuda_stream stream);
cuda_graph gpu_end_capture(cuda_stream stream);

/* Both destroy the graph. */
cuda_executable gpu_instantiate(cuda_graph graph);
void gpu_update(cuda_executable executable, cuda_graph graph);

void gpu_launch(cuda_executable executable, cuda_stream stream);
void gpu_destroy(cuda_executable executable);
