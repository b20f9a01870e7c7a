/* Joining two groups into an intercommunicator, and merging them into one. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "coll/schedule.h"
#include "construct/construct.h"
#include "construct/roster.h"

/* The leaders swap data over `bridge`, and each passes what it got to its group. */
static int swap(struct comm *comm, int leader, const struct party *bridge, struct buffer ours,
                struct buffer theirs)
{
    if (comm->rank == leader) {
        struct schedule *schedule = schedule_new(*bridge);
        schedule_receive(schedule, theirs, 0);
        schedule_send(schedule, ours, 0);
        int error = schedule_run(schedule);
        if (error)
            return error;
    }
    return collective_bcast_bytes(comm, theirs.base, theirs.count, leader);
}

static struct buffer bytes_of(const struct roster *roster)
{
    return buffer_of_bytes(roster->members, roster->count * (int64_t)sizeof *roster->members);
}

static int check_disjoint(const struct comm *comm, const struct roster *remote)
{
    int *index = group_index(comm->group);
    int error = MPI_SUCCESS;
    for (int i = 0; i < remote->count && !error; i++)
        if (index[remote->members[i].job_rank] != MPI_UNDEFINED)
            error = error_set(MPI_ERR_COMM, "rank %d of MPI_COMM_WORLD is in both groups",
                              remote->members[i].job_rank);
    free(index);
    return error;
}

int construct_intercomm(struct comm *comm, int leader, struct comm *bridge, int remote_leader,
                        int tag, struct comm **made)
{
    struct party leaders = {bridge, CHANNEL_SUBSET, tag, .ranks = &remote_leader,
                            .label.kind = LABEL_IMPLIED};
    struct member self = member_enrol(0, 0, true);
    struct roster local;
    struct roster remote = {0};
    int error = roster_gather(comm, &self, &local);
    if (!error)
        error = swap(comm, leader, &leaders, buffer_of_bytes(&local.count, sizeof(int)),
                     buffer_of_bytes(&remote.count, sizeof(int)));
    if (!error) {
        remote = roster_new(remote.count);
        error = swap(comm, leader, &leaders, bytes_of(&local), bytes_of(&remote));
    }
    if (!error)
        error = check_disjoint(comm, &remote);
    return roster_finish(error, &self, &local, &remote, made);
}

static bool comes_first(const struct member *ours, const struct member *theirs)
{
    return ours->key != theirs->key ? ours->key < theirs->key : ours->job_rank < theirs->job_rank;
}

int construct_merge(struct comm *comm, bool high, struct comm **made)
{
    struct member self = member_enrol(0, high, false);
    struct roster local;
    struct roster remote = {0};
    struct roster both = roster_new(comm->size + comm->peer_count);
    int error = roster_gather(comm->local, &self, &local);
    if (!error)
        error = roster_gather(comm, &self, &remote);
    if (!error) {
        bool first = comes_first(local.members, remote.members);
        memcpy(both.members + (first ? 0 : remote.count), local.members, bytes_of(&local).count);
        memcpy(both.members + (first ? local.count : 0), remote.members, bytes_of(&remote).count);
    }
    free(local.members);
    free(remote.members);
    return roster_finish(error, &self, &both, NULL, made);
}
