#include "api/call.h"

#include <stdio.h>

#include "base/error_code.h"

/*
 * An error that belongs to no communicator goes to MPI_COMM_SELF. Before MPI 4.0 it went to
 * MPI_COMM_WORLD, and programs still set their handler there alone.
 */
static struct comm *responsible(struct comm *comm)
{
    if (comm || !comm_self)
        return comm;
    return comm_self->errhandler_was_set ? comm_self : comm_world;
}

bool call_errors_are_fatal(struct comm *comm)
{
    comm = responsible(comm);
    return !comm || comm->errhandler->handle == MPI_ERRORS_ARE_FATAL ||
           comm->errhandler->handle == MPI_ERRORS_ABORT;
}

int call_raise(const char *function, struct comm *comm, int error)
{
    const char *name = function + (function[0] == 'P');
    if (call_errors_are_fatal(comm)) {
        const char *class = error_code_name(error);
        error_fatal("%s: %s [%s]", name, error_description(), class ? class : "the user's code");
    }

    char details[2 * MPI_MAX_ERROR_STRING];
    snprintf(details, sizeof details, "%s%s: %s", error_rank_prefix(), name, error_description());
    error_code_remember(error, details);
    comm = responsible(comm);
    errhandler_fn *handler = comm->errhandler->function;
    MPI_Comm handle = comm->handle;
    int depth = lock_suspend();
    if (handler)
        handler(&handle, &(int){error});
    lock_resume(depth);
    return error;
}

int call_end_releasing(const struct call *call, struct comm *held)
{
    lock_take();
    int result = call_end(call);
    if (held)
        comm_release(held);
    lock_drop();
    return result;
}
