#include "base/errhandler.h"

#include <stdlib.h>

#include "base/memory.h"

struct errhandler errhandler_fatal = {.handle = MPI_ERRORS_ARE_FATAL};
static struct errhandler errhandler_abort = {.handle = MPI_ERRORS_ABORT};
static struct errhandler errhandler_return = {.handle = MPI_ERRORS_RETURN};

struct errhandler *errhandler_find(MPI_Errhandler handle)
{
    if (handle == MPI_ERRORS_ARE_FATAL)
        return &errhandler_fatal;
    if (handle == MPI_ERRORS_ABORT)
        return &errhandler_abort;
    if (handle == MPI_ERRORS_RETURN)
        return &errhandler_return;
    return handle_find(handle, HANDLE_ERRHANDLER);
}

MPI_Errhandler errhandler_create(enum handle_kind owner_kind, errhandler_fn *function)
{
    struct errhandler *errhandler = memory_zeroed(1, sizeof *errhandler);
    errhandler->handle = handle_open(HANDLE_ERRHANDLER, errhandler);
    errhandler->function = function;
    errhandler->owner_kind = owner_kind;
    return errhandler_share(errhandler);
}

MPI_Errhandler errhandler_share(struct errhandler *errhandler)
{
    if (errhandler->function)
        errhandler->user_refs++;
    return errhandler_retain(errhandler)->handle;
}

void errhandler_unshare(struct errhandler *errhandler)
{
    if (errhandler->function)
        errhandler->user_refs--;
    errhandler_release(errhandler);
}

struct errhandler *errhandler_retain(struct errhandler *errhandler)
{
    if (errhandler->function)
        errhandler->refs++;
    return errhandler;
}

void errhandler_release(struct errhandler *errhandler)
{
    if (!errhandler->function || --errhandler->refs)
        return;
    handle_close(errhandler->handle);
    free(errhandler);
}
