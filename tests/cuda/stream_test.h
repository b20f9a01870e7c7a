/* What the tests of enqueued operations share: a stream, and a communicator on it. */
#pragma once

#include "gpu_test.h"

static cuda_stream stream;
static MPI_Comm comm;

static inline MPIX_Stream wrap_stream(void)
{
    MPI_Info info;
    MPIX_Stream wrapped;
    MPI_Info_create(&info);
    MPI_Info_set(info, "type", "cudaStream_t");
    MPIX_Info_set_hex(info, "value", &stream, sizeof stream);
    MPIX_Stream_create(info, &wrapped);
    MPI_Info_free(&info);
    return wrapped;
}

static inline void open_stream(void)
{
    stream = gpu_stream_create();
    MPIX_Stream wrapped = wrap_stream();
    MPIX_Stream_comm_create(WORLD, wrapped, &comm);
    MPIX_Stream_free(&wrapped);
}

static inline int *read_when_done(const int *ints, int count)
{
    gpu_synchronize(stream);
    return gpu_read_ints(ints, count);
}

/* Freeing waits for all streams, which is safe once no stream waits for this rank. */
static inline void free_together(int *first, int *second)
{
    gpu_synchronize(stream);
    MPI_Barrier(WORLD);
    gpu_free(first);
    gpu_free(second);
}
