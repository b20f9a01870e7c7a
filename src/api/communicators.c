/* Questions about communicators, and their hints. */
#include "api/argument.h"
#include "cuda/kinds.h"

API(MPI_Comm_rank)(MPI_Comm comm, int *rank)
{
    struct call call = CALL;
    const struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, rank, found->rank);
    return call_end(&call);
}

API(MPI_Comm_size)(MPI_Comm comm, int *size)
{
    struct call call = CALL;
    const struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, size, found->size);
    return call_end(&call);
}

API(MPI_Comm_remote_size)(MPI_Comm comm, int *size)
{
    struct call call = CALL;
    const struct comm *found = ARG_INTERCOMM(&call, comm);
    CALL_REPORT(&call, size, found->peer_count);
    return call_end(&call);
}

API(MPI_Comm_test_inter)(MPI_Comm comm, int *flag)
{
    struct call call = CALL;
    const struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, flag, comm_is_inter(found));
    return call_end(&call);
}

API(MPI_Comm_group)(MPI_Comm comm, MPI_Group *group)
{
    struct call call = CALL;
    const struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, group, group_publish(group_retain(found->group)));
    return call_end(&call);
}

API(MPI_Comm_remote_group)(MPI_Comm comm, MPI_Group *group)
{
    struct call call = CALL;
    const struct comm *found = ARG_INTERCOMM(&call, comm);
    CALL_REPORT(&call, group, group_publish(group_retain(found->peers)));
    return call_end(&call);
}

API(MPI_Comm_compare)(MPI_Comm comm1, MPI_Comm comm2, int *result)
{
    struct call call = CALL;
    const struct comm *first = ARG_COMM(&call, comm1);
    const struct comm *second = ARG_COMM(&call, comm2);
    CALL_REPORT(&call, result, comm_compare(first, second));
    return call_end(&call);
}

/* No job is ever spawned by another. */
API(MPI_Comm_get_parent)(MPI_Comm *parent)
{
    struct call call = CALL;
    arg_running(&call);
    CALL_REPORT(&call, parent, MPI_COMM_NULL);
    return call_end(&call);
}

API(MPI_Comm_set_info)(MPI_Comm comm, MPI_Info info)
{
    struct call call = CALL;
    struct comm *found = ARG_COMM(&call, comm);
    const struct info *hints = arg_hints(&call, info);
    if (call_ok(&call))
        comm_take_hints(found, hints);
    return call_end(&call);
}

API(MPI_Comm_get_info)(MPI_Comm comm, MPI_Info *info_used)
{
    struct call call = CALL;
    struct comm *found = ARG_COMM(&call, comm);
    CALL_REPORT(&call, info_used,
                handle_open(HANDLE_INFO, memory_kinds_announce(info_copy(comm_hints(found)))));
    return call_end(&call);
}
