#include "comm/comm.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/mistake.h"
#include "boot/job.h"
#include "comm/board.h"
#include "comm/spread.h"

struct comm *comm_world, *comm_self, *comm_runtime, *comm_no_file;

struct comm *comm_create(struct group *group, struct group *peers, int context)
{
    struct comm *comm = memory_alloc(1, sizeof *comm);
    *comm = (struct comm){
        .rank = group->rank,
        .size = group->size,
        .peer_count = peers->size,
        .context = context,
        .peers = peers,
        .peer_contexts = memory_alloc(peers->size, sizeof(int)),
        .group = group,
        .refs = 1,
        .handle = MPI_COMM_NULL,
        .errhandler = &errhandler_fatal,
    };
    return comm;
}

void comm_join_board(struct comm *comm)
{
    /*
     * A rank has one outbox, in which one thread could hold up the others for ever. So among
     * threads only MPI_COMM_WORLD, whose collectives never overlap, has a board.
     */
    if (host.threaded && comm->context != CONTEXT_WORLD)
        return;
    /* While a communicator lives, no other has the same first member with the same context. */
    uint64_t key = (uint64_t)comm->group->members[0] << 32 | (uint32_t)comm->peer_contexts[0];
    comm->board = board_join(comm->group, key);
}

MPI_Comm comm_publish(struct comm *comm, const struct comm *parent)
{
    comm_set_errhandler(comm, parent->errhandler);
    return comm->handle = handle_open(HANDLE_COMM, comm);
}

void comm_unpublish(struct comm *comm)
{
    handle_close(comm->handle);
    comm_release(comm);
}

void comm_destroy(struct comm *comm)
{
    if (comm->local)
        comm_release(comm->local);
    if (comm->board)
        board_release(comm->board);
    if (comm->binding)
        comm->unbind(comm->binding);
    if (comm->hints)
        info_free(comm->hints);
    group_release(comm->peers);
    group_release(comm->group);
    topology_release(comm->topology);
    errhandler_release(comm->errhandler);
    context_release(comm->context);
    free(comm->spread);
    free(comm->peer_contexts);
    free(comm);
}

static struct comm *create_range(int context, int first, int size)
{
    int *members = memory_alloc(size, sizeof *members);
    for (int rank = 0; rank < size; rank++)
        members[rank] = first + rank;
    struct group *group = group_create(members, size);
    free(members);

    struct comm *comm = comm_create(group, group_retain(group), context);
    for (int rank = 0; rank < size; rank++)
        comm->peer_contexts[rank] = context;
    comm_join_board(comm);
    return comm;
}

struct comm *comm_create_stand_in(void *handle, struct errhandler *errhandler)
{
    struct comm *comm = create_range(CONTEXT_NONE, job.rank, 1);
    comm->handle = handle;
    comm_set_errhandler(comm, errhandler);
    return comm;
}

static struct comm *predefine(struct comm *comm, MPI_Comm handle, const char *name)
{
    comm->handle = handle;
    handle_open_predefined(handle, HANDLE_COMM, comm);
    snprintf(comm->name, sizeof comm->name, "%s", name);
    return comm;
}

void comms_open(void)
{
    contexts_open();
    comm_world =
        predefine(create_range(CONTEXT_WORLD, 0, job.size), MPI_COMM_WORLD, "MPI_COMM_WORLD");
    comm_self = predefine(create_range(CONTEXT_SELF, job.rank, 1), MPI_COMM_SELF, "MPI_COMM_SELF");
    comm_runtime = create_range(CONTEXT_RUNTIME, 0, job.size);
    comm_no_file = comm_create_stand_in(MPI_FILE_NULL, errhandler_find(MPI_ERRORS_RETURN));
    handle_open_predefined(MPI_GROUP_EMPTY, HANDLE_GROUP, group_create(NULL, 0));
}

void comms_close(void)
{
    group_release(handle_object(MPI_GROUP_EMPTY));
    handle_close(MPI_GROUP_EMPTY);
    comm_release(comm_no_file);
    comm_release(comm_runtime);
    comm_unpublish(comm_self);
    comm_unpublish(comm_world);
    spreads_close();
    comm_world = comm_self = comm_runtime = comm_no_file = NULL;
}

void comm_set_errhandler(struct comm *comm, struct errhandler *errhandler)
{
    struct errhandler *previous = comm->errhandler;
    comm->errhandler = errhandler_retain(errhandler);
    comm->errhandler_was_set = true;
    comm->may_have_erred |= !errhandler_is_fatal(errhandler);
    errhandler_release(previous);
}

void comm_report(const struct comm *comm, int class, struct site site)
{
    if (errhandler_is_fatal(comm->errhandler))
        mistake_end_job(class, site);
    mistake_warn(class, site);
}

struct comm *comm_find(bool (*is_wanted)(const struct comm *comm, const void *key), const void *key)
{
    static const enum handle_kind kinds[] = {HANDLE_COMM, HANDLE_WIN, HANDLE_FILE};
    for (const enum handle_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (void *handle = NULL; (handle = handle_next(handle, *kind));) {
            void *object = handle_object(handle);
            struct comm *comm = *kind == HANDLE_COMM ? object : *(struct comm **)object;
            if (is_wanted(comm, key))
                return comm;
        }
    }
    return is_wanted(comm_runtime, key) ? comm_runtime : NULL;
}

static const char *const assertions[] = {"mpi_assert_no_any_tag", "mpi_assert_no_any_source",
                                         "mpi_assert_exact_length", "mpi_assert_allow_overtaking"};

struct info *comm_hints(struct comm *comm)
{
    if (!comm->hints) {
        comm->hints = info_new();
        for (size_t i = 0; i < COUNT_OF(assertions); i++)
            info_set(comm->hints, assertions[i], "false");
    }
    return comm->hints;
}

void comm_take_hints(struct comm *comm, const struct info *given)
{
    for (size_t i = 0; i < COUNT_OF(assertions); i++) {
        const char *value = info_get(given, assertions[i]);
        if (value)
            info_set(comm_hints(comm), assertions[i], value);
    }
}

int comm_compare(const struct comm *first, const struct comm *second)
{
    if (first == second)
        return MPI_IDENT;
    int local = group_compare(first->group, second->group);
    int remote = group_compare(first->peers, second->peers);
    if (local == MPI_UNEQUAL || remote == MPI_UNEQUAL)
        return MPI_UNEQUAL;
    return local == MPI_IDENT && remote == MPI_IDENT ? MPI_CONGRUENT : MPI_SIMILAR;
}

const char *comm_label(const struct comm *comm)
{
    return comm->name[0] ? comm->name : "the communicator";
}

const struct spread *comm_spread(struct comm *comm)
{
    if (!comm->spread)
        comm->spread = spread_find(comm->group);
    return comm->spread;
}
