/* Duplicates. The groups are known, so ranks need only each other's new contexts. */
#include "coll/schedule.h"
#include "construct/construct.h"
#include "construct/roster.h"

static struct comm *copy_of(const struct comm *comm)
{
    struct comm *local = comm->local ? copy_of(comm->local) : NULL;
    /* After the local one's, so that this context is missing if either is. */
    int context = context_acquire();
    struct comm *copy = comm_create(group_retain(comm->group), group_retain(comm->peers), context);
    copy->local = local;
    copy->topology = topology_retain(comm->topology);
    return copy;
}

static struct collective gather_contexts(struct comm *comm, struct comm *copy)
{
    return collective_describe_allgather(comm, &copy->context, copy->peer_contexts, sizeof(int));
}

static int check_contexts(const struct comm *copy)
{
    for (; copy; copy = copy->local) {
        if (copy->context == CONTEXT_NONE)
            return roster_out_of_contexts(copy->group->members[copy->rank]);
        for (int rank = 0; rank < copy->peer_count; rank++)
            if (copy->peer_contexts[rank] == CONTEXT_NONE)
                return roster_out_of_contexts(copy->peers->members[rank]);
    }
    return MPI_SUCCESS;
}

static int check_and_release(void *copy)
{
    int error = check_contexts(copy);
    comm_release(copy);
    return error;
}

/* The copy gets no board: a rank may be in many of these at once, which block_join() rules out. */
static struct request *duplicate_later(struct comm *comm, struct comm *copy)
{
    struct schedule *schedule = schedule_new(party_of(comm));
    struct collective call = gather_contexts(comm, copy);
    collective_schedule(schedule, &call);
    if (comm->local) {
        *schedule_party(schedule) = party_of(comm->local);
        call = gather_contexts(comm->local, copy->local);
        collective_schedule(schedule, &call);
    }
    schedule_wait(schedule);
    schedule_call(schedule, check_and_release, comm_retain(copy));
    return schedule_finish(schedule);
}

int construct_duplicate(struct comm *comm, struct comm **made, struct request **request)
{
    struct comm *copy = *made = copy_of(comm);
    if (request) {
        *request = duplicate_later(comm, copy);
        return MPI_SUCCESS;
    }
    int error = MPI_SUCCESS;
    for (struct comm *part = copy; part && !error; part = part->local, comm = comm->local) {
        struct collective call = gather_contexts(comm, part);
        error = collective_run(&call);
    }
    if (!error)
        error = check_contexts(copy);
    if (error) {
        comm_release(copy);
        *made = NULL;
    } else if (!copy->local) {
        comm_join_board(copy);
    }
    return error;
}
