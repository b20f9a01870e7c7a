#include "api/call.h"

#include <stdio.h>

#include "base/error_code.h"
#include "base/mistake.h"
#include "boot/job.h"
#include "diagnose/leftovers.h"
#include "runtime/runtime.h"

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
    return !comm || errhandler_is_fatal(comm->errhandler);
}

int call_raise(const char *function, struct comm *comm, int error)
{
    /* A user's operator may have made calls of its own since this one began. */
    struct site site = {function, site_now.function == function ? site_now.caller : NULL};
    if (call_errors_are_fatal(comm)) {
        if (runtime.phase == RUNTIME_NOT_STARTED && job_was_launched())
            job_join(); /* so that the launcher reports it, and once */
        mistake_end_job(error, site);
    }
    leftovers_excuse();

    char details[2 * MPI_MAX_ERROR_STRING];
    snprintf(details, sizeof details, "%s%s: %s", error_rank_prefix(), site_call(site),
             error_description());
    error_code_remember(error, details);
    comm = responsible(comm);
    errhandler_fn *handler = comm->errhandler->function;
    MPI_Comm handle = comm->handle;
    struct lock_pause pause = lock_suspend();
    if (handler)
        handler(&handle, &(int){error});
    lock_resume(pause);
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
