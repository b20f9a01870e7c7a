/* Contexts and stream capture, as a library must treat them: they belong to the program. */
#pragma once

#include "cuda/driver.h"

/*
 * Between entering and leaving, a context is current, and this thread may allocate and query even
 * while a stream is being captured. Leave only after entering has succeeded.
 */
struct cuda_scope {
    cuda_context context;
    unsigned long long id; /* unlike `context`, never that of an earlier context */
    unsigned outer_capture_mode;
};

int cuda_enter(cuda_context context, struct cuda_scope *scope);
int cuda_enter_stream(cuda_stream stream, struct cuda_scope *scope);
void cuda_leave(struct cuda_scope *scope);

/* The context that the CUDA runtime uses on this device. It is created if need be, and kept. */
int cuda_primary_context(int ordinal, cuda_context *context);

/* Undoes that, so that another process can have an exclusive device. */
void cuda_primary_release(int ordinal);

/* The graph into which `stream` is being captured, or NULL. */
int cuda_capturing_graph(cuda_stream stream, cuda_graph *graph);

/*
 * Calls `release` once the graph, its executables and their launches are all gone, or soon if this
 * fails. That may be on the driver's thread and after MPI_Finalize: it must not block or call CUDA.
 */
int cuda_graph_on_release(cuda_graph graph, cuda_callback *release, void *data);
