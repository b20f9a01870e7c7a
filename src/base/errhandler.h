/* Error handler objects. api/ invokes them. */
#pragma once

#include <mpi.h>

#include "base/handle.h"

/* The standard's handlers differ only in the type of the handle, which is always a pointer. */
typedef void errhandler_fn(void *handle_address, int *code, ...);

struct errhandler {
    MPI_Errhandler handle;
    errhandler_fn *function;     /* NULL in the predefined ones */
    enum handle_kind owner_kind; /* that the function is for */
    int refs;
    int user_refs; /* of `refs`, those that MPI_Errhandler_free gives back */
};

extern struct errhandler errhandler_fatal;

static inline bool errhandler_is_fatal(const struct errhandler *errhandler)
{
    return errhandler->handle == MPI_ERRORS_ARE_FATAL || errhandler->handle == MPI_ERRORS_ABORT;
}

/* NULL if `handle` is not an error handler. Works before MPI_Init too. */
struct errhandler *errhandler_find(MPI_Errhandler handle);

MPI_Errhandler errhandler_create(enum handle_kind owner_kind, errhandler_fn *function);

/* A reference that the user must free. */
MPI_Errhandler errhandler_share(struct errhandler *errhandler);
void errhandler_unshare(struct errhandler *errhandler);

struct errhandler *errhandler_retain(struct errhandler *errhandler);
void errhandler_release(struct errhandler *errhandler);
