/* Making and freeing communicators. */
#include "api/construction.h"

#include "coll/audit.h"
#include "coll/collective.h"
#include "p2p/buffered.h"

#define RESOURCE_KEY "mpi_hw_resource_type"

static int duplicate(struct call call, MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, bool blocks,
                     MPI_Request *request)
{
    struct comm *parent = ARG_COMM(&call, comm);
    const struct info *hints = arg_hints(&call, info);
    ARG_POINTER(&call, newcomm);
    ARG_ARRAY(&call, request, !blocks);
    struct comm *made = NULL;
    struct request *pending = NULL;
    if (call_ok(&call))
        call.error = construct_duplicate(parent, &made, blocks ? NULL : &pending);
    if (!call_ok(&call))
        return call_end_with_comm(&call, NULL, newcomm);

    if (!blocks)
        request_issue(pending, false, request);
    comm_take_hints(made, hints);
    *newcomm = comm_publish(made, parent);
    call.error = attributes_copy(&parent->attributes, comm, &made->attributes);
    if (!call_ok(&call)) {
        attributes_clear(&made->attributes, *newcomm);
        comm_unpublish(made);
        *newcomm = MPI_COMM_NULL;
    }
    return call_end(&call);
}

API(MPI_Comm_dup)(MPI_Comm comm, MPI_Comm *newcomm)
{
    return duplicate(CALL, comm, MPI_INFO_NULL, newcomm, true, NULL);
}

API(MPI_Comm_dup_with_info)(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm)
{
    return duplicate(CALL, comm, info, newcomm, true, NULL);
}

API(MPI_Comm_idup)(MPI_Comm comm, MPI_Comm *newcomm, MPI_Request *request)
{
    return duplicate(CALL, comm, MPI_INFO_NULL, newcomm, false, request);
}

API(MPI_Comm_idup_with_info)(MPI_Comm comm, MPI_Info info, MPI_Comm *newcomm, MPI_Request *request)
{
    return duplicate(CALL, comm, info, newcomm, false, request);
}

API(MPI_Comm_split)(MPI_Comm comm, int color, int key, MPI_Comm *newcomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_COMM(&call, comm);
    REQUIRE(&call, color >= 0 || color == MPI_UNDEFINED, MPI_ERR_ARG,
            "color = %d is negative, and not MPI_UNDEFINED", color);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_split(parent, color, key, &made);
    return call_end_with_comm(&call, made, newcomm);
}

API(MPI_Comm_split_type)(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *newcomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_COMM(&call, comm);
    REQUIRE(&call,
            split_type == MPI_UNDEFINED ||
                (split_type >= MPI_COMM_TYPE_SHARED && split_type <= MPI_COMM_TYPE_RESOURCE_GUIDED),
            MPI_ERR_ARG, "split_type = %d is none of the MPI_COMM_TYPE_ constants", split_type);
    struct info *hints = arg_hints(&call, info);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    const char *level = NULL;
    if (call_ok(&call))
        call.error = construct_split_type(parent, split_type, info_get(hints, RESOURCE_KEY), key,
                                          &made, &level);
    if (made)
        info_set(comm_hints(made), RESOURCE_KEY, level);
    if (made && hints && split_type == MPI_COMM_TYPE_HW_UNGUIDED)
        info_set(hints, RESOURCE_KEY, level);
    return call_end_with_comm(&call, made, newcomm);
}

static const struct group *arg_subgroup(struct call *call, const struct comm *comm, MPI_Group group)
{
    const struct group *found = ARG_GROUP(call, group);
    REQUIRE(call, group_count_shared(found, comm->group) == found->size, MPI_ERR_GROUP,
            "group has ranks that are not in %s", comm_label(comm));
    return found;
}

API(MPI_Comm_create)(MPI_Comm comm, MPI_Group group, MPI_Comm *newcomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_COMM(&call, comm);
    const struct group *members = arg_subgroup(&call, parent, group);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_from_group(parent, members, &made);
    return call_end_with_comm(&call, made, newcomm);
}

API(MPI_Comm_create_group)(MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *newcomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm);
    const struct group *members = arg_subgroup(&call, parent, group);
    ARG_TAG(&call, tag);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_among_group(parent, members, tag, &made);
    return call_end_with_comm(&call, made, newcomm);
}

API(MPI_Intercomm_create)(MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm,
                          int remote_leader, int tag, MPI_Comm *newintercomm)
{
    struct call call = CALL;
    struct comm *local = ARG_INTRACOMM(&call, local_comm);
    ARG_RANK(&call, local_leader, local);
    ARG_POINTER(&call, newintercomm);
    struct comm *bridge = NULL;
    if (call_ok(&call) && local->rank == local_leader) {
        bridge = ARG_COMM(&call, peer_comm);
        ARG_RANK(&call, remote_leader, bridge);
        ARG_TAG(&call, tag);
    }
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_intercomm(local, local_leader, bridge, remote_leader, tag, &made);
    return call_end_with_comm(&call, made, newintercomm);
}

API(MPI_Intercomm_merge)(MPI_Comm intercomm, int high, MPI_Comm *newintracomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_INTERCOMM(&call, intercomm);
    ARG_POINTER(&call, newintracomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_merge(parent, high, &made);
    return call_end_with_comm(&call, made, newintracomm);
}

static int free_comm(struct call call, MPI_Comm *comm, bool waits_for_all)
{
    ARG_POINTER(&call, comm);
    struct comm *found = call_ok(&call) ? ARG_COMM(&call, *comm) : NULL;
    REQUIRE(&call, !handle_is_predefined(*comm), MPI_ERR_COMM, "%s cannot be freed",
            *comm == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
    if (call_ok(&call) && waits_for_all)
        call.error = collective_barrier(found);
    if (call_ok(&call))
        call.error = attributes_clear(&found->attributes, *comm);
    if (call_ok(&call)) {
        audit_board(found);
        buffered_detach(&found->send_buffer, NULL, NULL);
        comm_unpublish(found);
        *comm = MPI_COMM_NULL;
    }
    return call_end(&call);
}

API(MPI_Comm_free)(MPI_Comm *comm)
{
    return free_comm(CALL, comm, false);
}

API(MPI_Comm_disconnect)(MPI_Comm *comm)
{
    return free_comm(CALL, comm, true);
}
