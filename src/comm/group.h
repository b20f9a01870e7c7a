/* Groups: ordered sets of ranks of the job. A group never changes, so it is shared freely. */
#pragma once

#include <mpi.h>

struct group {
    int64_t refs;
    int size;
    int rank; /* of this process, or MPI_UNDEFINED */
    int members[];
};

/* `members` are ranks of the job. */
struct group *group_create(const int *members, int size);

/* Gives the reference to the user, as a new handle or as MPI_GROUP_EMPTY. */
MPI_Group group_publish(struct group *group);

struct group *group_retain(struct group *group);
void group_release(struct group *group);

/* An array, for the caller to free, that gives each rank of the job its rank in the group. */
int *group_index(const struct group *group);

/* Likewise, one that gives each member of `group` its rank in `whole`. */
int *group_ranks_in(const struct group *group, const struct group *whole);

/* `ranks` are valid and distinct. */
struct group *group_include(const struct group *group, const int *ranks, int count);
struct group *group_exclude(const struct group *group, const int *ranks, int count);

struct group *group_union(const struct group *first, const struct group *second);
struct group *group_intersection(const struct group *first, const struct group *second);
struct group *group_difference(const struct group *first, const struct group *second);

int group_count_shared(const struct group *first, const struct group *second);

/* MPI_IDENT, MPI_SIMILAR or MPI_UNEQUAL. */
int group_compare(const struct group *first, const struct group *second);
