/* Sessions, and the groups and communicators that come from them. */
#include <stdlib.h>

#include "api/construction.h"
#include "base/memory.h"
#include "cuda/kinds.h"
#include "p2p/buffered.h"

struct session {
    struct comm *comm;
};

COMM_COMES_FIRST(struct session);

static const char *const pset_names[] = {"mpi://WORLD", "mpi://SELF"};

#define ARG_SESSION(call, handle) \
    ((struct session *)arg_owner(call, #handle, handle, HANDLE_SESSION))

/* For calls that are given the handler for their own errors. */
static void use_handler(struct call *call, MPI_Errhandler errhandler, enum handle_kind kind)
{
    arg_running(call);
    struct errhandler *handler = arg_errhandler_for(call, errhandler, kind);
    void *null = kind == HANDLE_SESSION ? (void *)MPI_SESSION_NULL : (void *)MPI_COMM_NULL;
    if (call_ok(call))
        call->comm = comm_create_stand_in(null, handler);
}

static int open_session(struct call call, MPI_Info info, MPI_Errhandler errhandler,
                        MPI_Session *session)
{
    const char *asked = info_get(arg_hints(&call, info), "thread_level");
    int level = asked ? thread_level_named(asked) : MPI_THREAD_MULTIPLE;
    if (runtime.phase == RUNTIME_NOT_STARTED)
        runtime_start(level == MPI_UNDEFINED ? MPI_THREAD_SINGLE : level);
    use_handler(&call, errhandler, HANDLE_SESSION);
    REQUIRE(&call, level != MPI_UNDEFINED, MPI_ERR_INFO_VALUE,
            "thread_level = \"%s\" is none of the MPI_THREAD_ levels", asked);
    ARG_POINTER(&call, session);
    runtime.outlasts_world = true;
    if (call_ok(&call)) {
        struct session *made =
            memory_copy(&(struct session){comm_retain(call.comm)}, 1, sizeof *made);
        *session = handle_open(HANDLE_SESSION, made);
        made->comm->handle = (void *)*session;
        runtime.users++;
    }
    return call_end_releasing(&call, call.comm);
}

API(MPI_Session_init)(MPI_Info info, MPI_Errhandler errhandler, MPI_Session *session)
{
    runtime_enter_gate();
    return runtime_leave_gate(open_session(CALL, info, errhandler, session));
}

API(MPI_Session_finalize)(MPI_Session *session)
{
    struct call call = CALL;
    ARG_POINTER(&call, session);
    struct session *found = call_ok(&call) ? ARG_SESSION(&call, *session) : NULL;
    if (call_ok(&call)) {
        buffered_detach(&found->comm->send_buffer, NULL, NULL);
        comm_unpublish(found->comm);
        free(found);
        runtime.users--;
        *session = MPI_SESSION_NULL;
    }
    return call_end(&call);
}

API(MPI_Session_get_info)(MPI_Session session, MPI_Info *info_used)
{
    struct call call = CALL;
    ARG_SESSION(&call, session);
    CALL_REPORT(&call, info_used, handle_open(HANDLE_INFO, memory_kinds_announce(info_new())));
    if (call_ok(&call))
        info_set(handle_object(*info_used), "thread_level",
                 thread_level_name(runtime.thread_level));
    return call_end(&call);
}

API(MPI_Session_get_num_psets)(MPI_Session session, MPI_Info info, int *npset_names)
{
    struct call call = CALL;
    ARG_SESSION(&call, session);
    arg_hints(&call, info);
    CALL_REPORT(&call, npset_names, COUNT_OF(pset_names));
    return call_end(&call);
}

API(MPI_Session_get_nth_pset)(MPI_Session session, MPI_Info info, int n, int *pset_len,
                              char *pset_name)
{
    struct call call = CALL;
    ARG_SESSION(&call, session);
    arg_hints(&call, info);
    REQUIRE(&call, n >= 0 && n < (int)COUNT_OF(pset_names), MPI_ERR_ARG,
            "n = %d, but there are only %zu process sets", n, COUNT_OF(pset_names));
    ARG_POINTER(&call, pset_len);
    int room = call_ok(&call) ? *pset_len : 0;
    arg_not_negative(&call, "*pset_len", room, MPI_ERR_ARG);
    ARG_ARRAY(&call, pset_name, room);
    if (call_ok(&call))
        *pset_len = snprintf(pset_name, room, "%s", pset_names[n]) + 1;
    return call_end(&call);
}

static struct group *arg_pset(struct call *call, MPI_Session session, const char *pset_name)
{
    ARG_SESSION(call, session);
    ARG_POINTER(call, pset_name);
    bool is_world = call_ok(call) && strcasecmp(pset_name, pset_names[0]) == 0;
    REQUIRE(call, is_world || strcasecmp(pset_name, pset_names[1]) == 0, MPI_ERR_ARG,
            "pset_name = \"%.64s\" is neither %s nor %s", pset_name, pset_names[0], pset_names[1]);
    return call_ok(call) ? (is_world ? comm_world : comm_self)->group : NULL;
}

API(MPI_Session_get_pset_info)(MPI_Session session, const char *pset_name, MPI_Info *info)
{
    struct call call = CALL;
    const struct group *group = arg_pset(&call, session, pset_name);
    CALL_REPORT(&call, info, handle_open(HANDLE_INFO, info_new()));
    if (call_ok(&call))
        info_set_number(handle_object(*info), "mpi_size", group->size);
    return call_end(&call);
}

API(MPI_Group_from_session_pset)(MPI_Session session, const char *pset_name, MPI_Group *newgroup)
{
    struct call call = CALL;
    struct group *group = arg_pset(&call, session, pset_name);
    CALL_REPORT(&call, newgroup, group_publish(group_retain(group)));
    return call_end(&call);
}

/* Returns the tag that keeps this call's messages apart from those of concurrent ones. */
static int arg_stringtag(struct call *call, const char *stringtag)
{
    ARG_POINTER(call, stringtag);
    REQUIRE(call, strlen(stringtag) < MPI_MAX_STRINGTAG_LEN, MPI_ERR_ARG,
            "stringtag is longer than %d characters", MPI_MAX_STRINGTAG_LEN - 1);
    return call_ok(call) ? (int)(hash_text(0, stringtag) & match_bits.tag_max) : 0;
}

static int end_with_comm(struct call *call, struct comm *made, const struct info *hints,
                         MPI_Comm *newcomm)
{
    if (made)
        comm_take_hints(made, hints);
    call_report_comm(call, made, newcomm);
    return call_end_releasing(call, call->comm);
}

API(MPI_Comm_create_from_group)(MPI_Group group, const char *stringtag, MPI_Info info,
                                MPI_Errhandler errhandler, MPI_Comm *newcomm)
{
    struct call call = CALL;
    use_handler(&call, errhandler, HANDLE_COMM);
    const struct group *members = ARG_GROUP(&call, group);
    int tag = arg_stringtag(&call, stringtag);
    const struct info *hints = arg_hints(&call, info);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_among_group(comm_runtime, members, tag, &made);
    return end_with_comm(&call, made, hints, newcomm);
}

/* Returns the leader's rank in the job. */
static int arg_leader(struct call *call, const char *name, int leader, const struct group *group)
{
    REQUIRE(call, leader >= 0 && leader < group->size, MPI_ERR_RANK,
            "%s = %d, but its group has %d ranks", name, leader, group->size);
    return call_ok(call) ? group->members[leader] : 0;
}

API(MPI_Intercomm_create_from_groups)(MPI_Group local_group, int local_leader,
                                      MPI_Group remote_group, int remote_leader,
                                      const char *stringtag, MPI_Info info,
                                      MPI_Errhandler errhandler, MPI_Comm *newintercomm)
{
    struct call call = CALL;
    use_handler(&call, errhandler, HANDLE_COMM);
    const struct group *ours = ARG_GROUP(&call, local_group);
    int tag = arg_stringtag(&call, stringtag);
    const struct info *hints = arg_hints(&call, info);
    ARG_POINTER(&call, newintercomm);
    if (local_group == MPI_GROUP_EMPTY || remote_group == MPI_GROUP_EMPTY)
        return end_with_comm(&call, NULL, hints, newintercomm);

    arg_leader(&call, "local_leader", local_leader, ours);
    int their_leader = 0;
    if (call_ok(&call) && ours->rank == local_leader)
        their_leader =
            arg_leader(&call, "remote_leader", remote_leader, ARG_GROUP(&call, remote_group));
    struct comm *local = NULL;
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_among_group(comm_runtime, ours, tag, &local);
    if (local) {
        call.error =
            construct_intercomm(local, local_leader, comm_runtime, their_leader, tag, &made);
        comm_release(local);
    }
    return end_with_comm(&call, made, hints, newintercomm);
}
