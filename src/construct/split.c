/* Communicators for some of the ranks of another. */
#include <stdlib.h>

#include "coll/collective.h"
#include "construct/construct.h"
#include "construct/roster.h"

int construct_split(struct comm *comm, int64_t color, int key, struct comm **made)
{
    bool is_inter = comm_is_inter(comm);
    struct member self = member_enrol(color, key, is_inter);
    struct roster local;
    struct roster remote = {0};
    int error = roster_gather(is_inter ? comm->local : comm, &self, &local);
    if (!error && is_inter)
        error = roster_gather(comm, &self, &remote);
    /* Before the selection, so that ranks of every color fail together. */
    if (!error)
        error = roster_check_contexts(&local);
    if (!error)
        error = roster_check_contexts(&remote);
    if (!error)
        roster_select(&local, color);
    if (!error && is_inter)
        roster_select(&remote, color);
    return roster_finish(error, &self, &local, is_inter ? &remote : NULL, made);
}

int construct_from_group(struct comm *comm, const struct group *group, struct comm **made)
{
    if (group->rank == MPI_UNDEFINED)
        return construct_split(comm, MPI_UNDEFINED, 0, made);
    /* Ranks of an intracommunicator may give different groups, which their first members tell
     * apart. */
    return construct_split(comm, comm_is_inter(comm) ? 0 : group->members[0], group->rank, made);
}

int construct_among_group(struct comm *comm, const struct group *group, int tag, struct comm **made)
{
    *made = NULL;
    if (group->rank == MPI_UNDEFINED)
        return MPI_SUCCESS;
    int *ranks = group_ranks_in(group, comm->group);
    struct member self = member_enrol(0, 0, false);
    struct roster roster = roster_new(group->size);
    int error = collective_among(comm, ranks, group->size, tag, &self, roster.members, sizeof self);
    free(ranks);
    return roster_finish(error, &self, &roster, NULL, made);
}
