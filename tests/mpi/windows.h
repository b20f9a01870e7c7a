/* What the tests of one-sided communication share. */
#pragma once

#include "test.h"

/* A window of ints, all -1 at first. */
struct window {
    MPI_Win win;
    int flavor;
    int *ints;
    MPI_Aint *bases; /* of each rank, if it is dynamic */
};

static inline struct window open_window(int flavor, int count)
{
    struct window w = {.flavor = flavor, .bases = calloc(size, sizeof(MPI_Aint))};
    MPI_Aint bytes = count * (MPI_Aint)sizeof(int);
    if (flavor == MPI_WIN_FLAVOR_ALLOCATE) {
        MPI_Win_allocate(bytes, sizeof(int), MPI_INFO_NULL, WORLD, &w.ints, &w.win);
        memset(w.ints, 0xff, bytes);
    } else if (flavor == MPI_WIN_FLAVOR_CREATE) {
        w.ints = new_ints(count);
        MPI_Win_create(w.ints, bytes, sizeof(int), MPI_INFO_NULL, WORLD, &w.win);
    } else {
        w.ints = new_ints(count);
        MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &w.win);
        MPI_Win_attach(w.win, w.ints, bytes);
    }
    MPI_Aint base;
    MPI_Get_address(w.ints, &base);
    MPI_Allgather(&base, 1, MPI_AINT, w.bases, 1, MPI_AINT, WORLD);
    return w;
}

/* The displacement of one int of a target. */
static inline MPI_Aint at(const struct window *w, int target, int index)
{
    if (w->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return index;
    return w->bases[target] + index * (MPI_Aint)sizeof(int);
}

/* Runs `test` on a new window of `count` ints, in each flavor that can span hosts. */
static inline void in_each_flavor(void (*test)(const struct window *w), int count)
{
    const int flavors[] = {MPI_WIN_FLAVOR_CREATE, MPI_WIN_FLAVOR_ALLOCATE, MPI_WIN_FLAVOR_DYNAMIC};
    for (int i = 0; i < COUNT_OF(flavors); i++) {
        struct window w = open_window(flavors[i], count);
        test(&w);
        EXPECT_EQ(MPI_Win_free(&w.win), MPI_SUCCESS);
        EXPECT(w.win == MPI_WIN_NULL);
        free(w.bases);
        release_arrays();
    }
}

static inline MPI_Group group_of(int member)
{
    MPI_Group world, group;
    MPI_Comm_group(WORLD, &world);
    MPI_Group_incl(world, 1, &member, &group);
    MPI_Group_free(&world);
    return group;
}
