/* The fields of MPI_Status that are ours. */
#pragma once

#include <string.h>

#include <mpi.h>

enum {
    STATUS_SIZE_FIELD = 0, /* and 1 */
    STATUS_CANCELLED_FIELD = 2,
};

/* In packed bytes. */
static inline int64_t status_size(const MPI_Status *status)
{
    int64_t size;
    memcpy(&size, &status->MPI_internal[STATUS_SIZE_FIELD], sizeof size);
    return size;
}

static inline void status_set_size(MPI_Status *status, int64_t size)
{
    memcpy(&status->MPI_internal[STATUS_SIZE_FIELD], &size, sizeof size);
}

static inline void status_set_cancelled(MPI_Status *status, bool cancelled)
{
    status->MPI_internal[STATUS_CANCELLED_FIELD] = cancelled;
}

/* `status` may be MPI_STATUS_IGNORE. MPI_ERROR is left alone, as the standard requires. */
static inline void status_fill(MPI_Status *status, int source, int tag, int64_t size)
{
    if (!status)
        return;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    status_set_size(status, size);
    status_set_cancelled(status, false);
}

static inline void status_fill_empty(MPI_Status *status)
{
    status_fill(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}
