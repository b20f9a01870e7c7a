/* The end of every call that makes a communicator. */
#pragma once

#include "api/argument.h"
#include "construct/construct.h"

/* `made` is NULL if this rank gets none. It inherits the error handler of the call's communicator.
 */
static inline void call_report_comm(const struct call *call, struct comm *made, MPI_Comm *newcomm)
{
    if (newcomm)
        *newcomm = made ? comm_publish(made, call->comm) : MPI_COMM_NULL;
}

static inline int call_end_with_comm(struct call *call, struct comm *made, MPI_Comm *newcomm)
{
    call_report_comm(call, made, newcomm);
    return call_end(call);
}
