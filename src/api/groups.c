/* Groups. */
#include <stdlib.h>

#include "api/argument.h"
#include "base/memory.h"

API(MPI_Group_size)(MPI_Group group, int *size)
{
    struct call call = CALL;
    const struct group *found = ARG_GROUP(&call, group);
    CALL_REPORT(&call, size, found->size);
    return call_end(&call);
}

API(MPI_Group_rank)(MPI_Group group, int *rank)
{
    struct call call = CALL;
    const struct group *found = ARG_GROUP(&call, group);
    CALL_REPORT(&call, rank, found->rank);
    return call_end(&call);
}

API(MPI_Group_compare)(MPI_Group group1, MPI_Group group2, int *result)
{
    struct call call = CALL;
    const struct group *first = ARG_GROUP(&call, group1);
    const struct group *second = ARG_GROUP(&call, group2);
    CALL_REPORT(&call, result, group_compare(first, second));
    return call_end(&call);
}

API(MPI_Group_translate_ranks)(MPI_Group group1, int n, const int ranks1[], MPI_Group group2,
                               int ranks2[])
{
    struct call call = CALL;
    const struct group *from = ARG_GROUP(&call, group1);
    const struct group *to = ARG_GROUP(&call, group2);
    ARG_NOT_NEGATIVE(&call, n);
    ARG_ARRAY(&call, ranks1, n);
    ARG_ARRAY(&call, ranks2, n);
    for (int i = 0; i < n && call_ok(&call); i++)
        REQUIRE(&call, ranks1[i] == MPI_PROC_NULL || (ranks1[i] >= 0 && ranks1[i] < from->size),
                MPI_ERR_RANK, "ranks1[%d] = %d, but group1 has only %d ranks", i, ranks1[i],
                from->size);
    if (call_ok(&call)) {
        int *index = group_index(to);
        for (int i = 0; i < n; i++)
            ranks2[i] =
                ranks1[i] == MPI_PROC_NULL ? MPI_PROC_NULL : index[from->members[ranks1[i]]];
        free(index);
    }
    return call_end(&call);
}

static int combine(struct call call,
                   struct group *(*how)(const struct group *, const struct group *),
                   MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    const struct group *first = ARG_GROUP(&call, group1);
    const struct group *second = ARG_GROUP(&call, group2);
    CALL_REPORT(&call, newgroup, group_publish(how(first, second)));
    return call_end(&call);
}

API(MPI_Group_union)(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return combine(CALL, group_union, group1, group2, newgroup);
}

API(MPI_Group_intersection)(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return combine(CALL, group_intersection, group1, group2, newgroup);
}

API(MPI_Group_difference)(MPI_Group group1, MPI_Group group2, MPI_Group *newgroup)
{
    return combine(CALL, group_difference, group1, group2, newgroup);
}

typedef struct group *selection_fn(const struct group *group, const int *ranks, int count);

static int select_ranks(struct call call, selection_fn *how, MPI_Group group, int n,
                        const int ranks[], MPI_Group *newgroup)
{
    const struct group *from = ARG_GROUP(&call, group);
    ARG_NOT_NEGATIVE(&call, n);
    if (call_ok(&call))
        arg_distinct_ranks(&call, ranks, n, from->size);
    CALL_REPORT(&call, newgroup, group_publish(how(from, ranks, n)));
    return call_end(&call);
}

API(MPI_Group_incl)(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    return select_ranks(CALL, group_include, group, n, ranks, newgroup);
}

API(MPI_Group_excl)(MPI_Group group, int n, const int ranks[], MPI_Group *newgroup)
{
    return select_ranks(CALL, group_exclude, group, n, ranks, newgroup);
}

/* Appends the ranks of one (first, last, stride) to the `*count` that `ranks` has. */
static void expand_range(struct call *call, const int range[3], int index, int size, int *ranks,
                         int *count)
{
    int64_t last = range[1];
    int64_t stride = range[2];
    REQUIRE(call, stride && (last - range[0]) * stride >= 0, MPI_ERR_ARG,
            "ranges[%d] = {%d, %d, %d} never reaches its last rank", index, range[0], range[1],
            range[2]);
    for (int64_t rank = range[0]; call_ok(call) && (stride > 0 ? rank <= last : rank >= last);
         rank += stride) {
        REQUIRE(call, rank >= 0 && rank < size, MPI_ERR_RANK,
                "ranges[%d] includes %" PRId64 ", but there are only %d ranks", index, rank, size);
        REQUIRE(call, *count < size, MPI_ERR_RANK, "ranges[%d] repeats a rank", index);
        if (call_ok(call))
            ranks[(*count)++] = (int)rank;
    }
}

static int select_ranges(struct call call, selection_fn *how, MPI_Group group, int n,
                         int ranges[][3], MPI_Group *newgroup)
{
    const struct group *from = ARG_GROUP(&call, group);
    ARG_NOT_NEGATIVE(&call, n);
    ARG_ARRAY(&call, ranges, n);
    if (!call_ok(&call))
        return call_end(&call);
    int *ranks = memory_alloc(from->size, sizeof *ranks);
    int count = 0;
    for (int i = 0; i < n; i++)
        expand_range(&call, ranges[i], i, from->size, ranks, &count);
    int result = select_ranks(call, how, group, count, ranks, newgroup);
    free(ranks);
    return result;
}

API(MPI_Group_range_incl)(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return select_ranges(CALL, group_include, group, n, ranges, newgroup);
}

API(MPI_Group_range_excl)(MPI_Group group, int n, int ranges[][3], MPI_Group *newgroup)
{
    return select_ranges(CALL, group_exclude, group, n, ranges, newgroup);
}

API(MPI_Group_free)(MPI_Group *group)
{
    struct call call = CALL;
    ARG_POINTER(&call, group);
    struct group *found = call_ok(&call) ? ARG_GROUP(&call, *group) : NULL;
    if (!call_ok(&call))
        return call_end(&call);
    if (*group != MPI_GROUP_EMPTY) {
        handle_close(*group);
        group_release(found);
    }
    *group = MPI_GROUP_NULL;
    return call_end(&call);
}
