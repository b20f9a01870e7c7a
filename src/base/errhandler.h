/* Error handler objects. api/ invokes them. */
#pragma once

#include <mpi.h>

struct errhandler {
    MPI_Errhandler handle;
    MPI_Comm_errhandler_function *function; /* NULL in the predefined ones */
    int refs;
    int user_refs; /* of `refs`, those that MPI_Errhandler_free gives back */
};

extern struct errhandler errhandler_fatal;

/* NULL if `handle` is not an error handler. Works before MPI_Init too. */
struct errhandler *errhandler_find(MPI_Errhandler handle);

MPI_Errhandler errhandler_create(MPI_Comm_errhandler_function *function);

/* A reference that the user must free. */
MPI_Errhandler errhandler_share(struct errhandler *errhandler);
void errhandler_unshare(struct errhandler *errhandler);

struct errhandler *errhandler_retain(struct errhandler *errhandler);
void errhandler_release(struct errhandler *errhandler);
