/* The arguments that one-sided calls share. */
#pragma once

#include "api/argument.h"
#include "rma/window.h"

#define ARG_WIN(call, handle) ((struct win *)arg_owner(call, #handle, handle, HANDLE_WIN))
#define ARG_TARGET(call, rank, window) arg_target(call, #rank, rank, window)

/* A rank of the window, or MPI_PROC_NULL. */
static inline void arg_target(struct call *call, const char *name, int rank,
                              const struct win *window)
{
    REQUIRE(call, rank == MPI_PROC_NULL || (unsigned)rank < (unsigned)window->comm->size,
            MPI_ERR_RANK, "%s = %d, but the window has only ranks 0 to %d", name, rank,
            window->comm->size - 1);
}
