#include "comm/group.h"

#include <stdlib.h>
#include <string.h>

#include "base/handle.h"
#include "base/memory.h"
#include "boot/job.h"

static struct group *with_room_for(int size)
{
    struct group *group = memory_alloc(1, sizeof *group + size * sizeof(int));
    *group = (struct group){.refs = 1, .rank = MPI_UNDEFINED};
    return group;
}

static void append(struct group *group, int member)
{
    if (member == job.rank)
        group->rank = group->size;
    group->members[group->size++] = member;
}

static struct group *append_all(struct group *group, const int *members, int size)
{
    for (int i = 0; i < size; i++)
        append(group, members[i]);
    return group;
}

struct group *group_create(const int *members, int size)
{
    return append_all(with_room_for(size), members, size);
}

MPI_Group group_publish(struct group *group)
{
    if (group->size)
        return handle_open(HANDLE_GROUP, group);
    group_release(group);
    return MPI_GROUP_EMPTY;
}

struct group *group_retain(struct group *group)
{
    group->refs++;
    return group;
}

void group_release(struct group *group)
{
    if (--group->refs == 0)
        free(group);
}

int *group_index(const struct group *group)
{
    int *index = memory_alloc(job.size, sizeof *index);
    for (int i = 0; i < job.size; i++)
        index[i] = MPI_UNDEFINED;
    for (int rank = 0; rank < group->size; rank++)
        index[group->members[rank]] = rank;
    return index;
}

int *group_ranks_in(const struct group *group, const struct group *whole)
{
    int *index = group_index(whole);
    int *ranks = memory_alloc(group->size, sizeof *ranks);
    for (int i = 0; i < group->size; i++)
        ranks[i] = index[group->members[i]];
    free(index);
    return ranks;
}

/* Appends those members of `source` that are in `filter`, or those that are not. */
static struct group *append_filtered(struct group *group, const struct group *source,
                                     const struct group *filter, bool wanted)
{
    int *index = group_index(filter);
    for (int rank = 0; rank < source->size; rank++)
        if ((index[source->members[rank]] != MPI_UNDEFINED) == wanted)
            append(group, source->members[rank]);
    free(index);
    return group;
}

struct group *group_include(const struct group *group, const int *ranks, int count)
{
    struct group *included = with_room_for(count);
    for (int i = 0; i < count; i++)
        append(included, group->members[ranks[i]]);
    return included;
}

struct group *group_exclude(const struct group *group, const int *ranks, int count)
{
    struct group *excluded = group_include(group, ranks, count);
    struct group *rest = group_difference(group, excluded);
    group_release(excluded);
    return rest;
}

struct group *group_union(const struct group *first, const struct group *second)
{
    struct group *group = with_room_for(first->size + second->size);
    return append_filtered(append_all(group, first->members, first->size), second, first, false);
}

struct group *group_intersection(const struct group *first, const struct group *second)
{
    return append_filtered(with_room_for(first->size), first, second, true);
}

struct group *group_difference(const struct group *first, const struct group *second)
{
    return append_filtered(with_room_for(first->size), first, second, false);
}

int group_count_shared(const struct group *first, const struct group *second)
{
    struct group *shared = group_intersection(first, second);
    int count = shared->size;
    group_release(shared);
    return count;
}

int group_compare(const struct group *first, const struct group *second)
{
    if (first->size != second->size)
        return MPI_UNEQUAL;
    if (memcmp(first->members, second->members, first->size * sizeof(int)) == 0)
        return MPI_IDENT;
    return group_count_shared(first, second) == first->size ? MPI_SIMILAR : MPI_UNEQUAL;
}
