#include "construct/roster.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "boot/job.h"
#include "coll/collective.h"

struct member member_enrol(int64_t color, int key, bool for_intercomm)
{
    bool joins = color != MPI_UNDEFINED;
    struct member self = {color, key, job.rank, CONTEXT_NONE, CONTEXT_NONE};
    if (joins && for_intercomm)
        self.local_context = context_acquire();
    if (joins) /* second, so that it is missing if either is */
        self.context = context_acquire();
    return self;
}

static void member_withdraw(const struct member *self)
{
    context_release(self->context);
    context_release(self->local_context);
}

struct roster roster_new(int count)
{
    return (struct roster){memory_alloc(count, sizeof(struct member)), count};
}

int roster_gather(struct comm *comm, const struct member *self, struct roster *roster)
{
    *roster = roster_new(comm->peer_count);
    return collective_allgather_bytes(comm, self, roster->members, sizeof *self);
}

static int compare_members(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return a->color < b->color ? -1 : 1;
}

void roster_select(struct roster *roster, int64_t color)
{
    int kept = 0;
    for (int i = 0; color != MPI_UNDEFINED && i < roster->count; i++) {
        if (roster->members[i].color != color)
            continue;
        roster->members[kept] = roster->members[i];
        roster->members[kept++].color = i; /* it has served, and now keeps the sort stable */
    }
    roster->count = kept;
    qsort(roster->members, kept, sizeof *roster->members, compare_members);
}

int roster_out_of_contexts(int job_rank)
{
    return error_set(MPI_ERR_OTHER,
                     "rank %d has reached the limit of %d communicators; free those no longer used",
                     job_rank, CONTEXT_COUNT);
}

int roster_check_contexts(const struct roster *roster)
{
    for (int i = 0; roster && i < roster->count; i++)
        if (roster->members[i].context == CONTEXT_NONE && roster->members[i].color != MPI_UNDEFINED)
            return roster_out_of_contexts(roster->members[i].job_rank);
    return MPI_SUCCESS;
}

static struct group *group_of(const struct roster *roster)
{
    int *members = memory_alloc(roster->count, sizeof *members);
    for (int i = 0; i < roster->count; i++)
        members[i] = roster->members[i].job_rank;
    struct group *group = group_create(members, roster->count);
    free(members);
    return group;
}

static struct comm *make_comm(const struct member *self, const struct roster *local,
                              const struct roster *remote)
{
    struct group *group = group_of(local);
    struct comm *intra =
        comm_create(group, group_retain(group), remote ? self->local_context : self->context);
    for (int i = 0; i < local->count; i++)
        intra->peer_contexts[i] =
            remote ? local->members[i].local_context : local->members[i].context;
    if (!remote) {
        comm_join_board(intra);
        return intra;
    }
    struct comm *inter = comm_create(group_retain(group), group_of(remote), self->context);
    for (int i = 0; i < remote->count; i++)
        inter->peer_contexts[i] = remote->members[i].context;
    inter->local = intra;
    return inter;
}

int roster_finish(int error, const struct member *self, struct roster *local, struct roster *remote,
                  struct comm **made)
{
    if (!error)
        error = roster_check_contexts(local);
    if (!error)
        error = roster_check_contexts(remote);
    *made = NULL;
    if (!error && local->count && (!remote || remote->count))
        *made = make_comm(self, local, remote);
    else
        member_withdraw(self);
    free(local->members);
    if (remote)
        free(remote->members);
    return error;
}
