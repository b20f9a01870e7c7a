/* Windows as objects, and their synchronization. */
#include <sched.h>
#include <time.h>

#include "windows.h"

static void post_start_complete_wait(const struct window *w)
{
    MPI_Group origins = group_of(left), targets = group_of(right);
    for (int round = 0; round < 6; round++) {
        int assertion = round % 3 == 2 ? MPI_MODE_NOCHECK : 0;
        int value = pattern(rank, round);
        w->ints[0] = -1; /* a put that came before the post would be lost */
        MPI_Win_post(origins, assertion, w->win);
        if (assertion)
            MPI_Barrier(WORLD);
        MPI_Win_start(targets, assertion, w->win);
        MPI_Put(&value, 1, MPI_INT, right, at(w, right, 0), 1, MPI_INT, w->win);
        MPI_Win_complete(w->win);
        for (int done = round % 2; !done;)
            MPI_Win_test(w->win, &done);
        if (round % 2)
            MPI_Win_wait(w->win);
        EXPECT_EQ(w->ints[0], pattern(left, round));
    }
    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
}

#define SHORT_ACCESSES 1000
#define BURST_INTS 60000

/* Many accesses of odd sizes, and then a long one, all of which the end of the exposure has to
 * await. */
static void a_burst_is_whole_when_exposure_ends(const struct window *w)
{
    MPI_Group origins = group_of(left), targets = group_of(right);
    for (int round = 0; round < 2; round++) {
        int *data = new_pattern(BURST_INTS, rank + round);
        MPI_Win_post(origins, 0, w->win);
        MPI_Win_start(targets, 0, w->win);
        for (int i = 0, first = 0, count; first < BURST_INTS; i++, first += count) {
            count = i < SHORT_ACCESSES ? 1 + i % 7 : BURST_INTS - first;
            MPI_Accumulate(data + first, count, MPI_INT, right, at(w, right, first), count, MPI_INT,
                           MPI_REPLACE, w->win);
        }
        MPI_Win_complete(w->win);
        for (int done = round; !done;)
            MPI_Win_test(w->win, &done);
        if (round)
            MPI_Win_wait(w->win);
        EXPECT_PATTERN(w->ints, BURST_INTS, 1, left + round);
    }
    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
}

/* Writers raise two ints one after the other. No update is lost, and no reader sees them differ. */
static void locks_exclude(const struct window *w)
{
    const int rounds = 20, owner = size - 1;
    int both[2];
    for (int round = 0; round < 2 * rounds; round++) {
        bool writes = (round + rank) % 2;
        MPI_Win_lock(writes ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, owner, 0, w->win);
        MPI_Get(both, 2, MPI_INT, owner, at(w, owner, 0), 2, MPI_INT, w->win);
        MPI_Win_flush_local_all(w->win);
        EXPECT_EQ(both[0], both[1]);
        for (int i = 0; writes && i < 2; i++) {
            both[i]++;
            sched_yield();
            MPI_Put(&both[i], 1, MPI_INT, owner, at(w, owner, i), 1, MPI_INT, w->win);
            MPI_Win_flush(owner, w->win);
        }
        MPI_Win_unlock(owner, w->win);
    }
    MPI_Barrier(WORLD);
    EXPECT_EQ(w->ints[0], rank == owner ? rounds * size - 1 : -1);
}

static void shared_locks_coexist(const struct window *w)
{
    int value = 0;
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, w->win);
    MPI_Get(&value, 1, MPI_INT, 0, at(w, 0, 0), 1, MPI_INT, w->win);
    MPI_Win_flush(0, w->win);
    MPI_Barrier(WORLD);
    MPI_Win_unlock(0, w->win);
    EXPECT_EQ(value, -1);
}

static void sync_lets_puts_in(const struct window *w)
{
    MPI_Win_lock_all(MPI_MODE_NOCHECK, w->win);
    MPI_Put(&rank, 1, MPI_INT, right, at(w, right, 0), 1, MPI_INT, w->win);
    MPI_Win_flush(right, w->win);
    while (*(volatile int *)w->ints != left)
        MPI_Win_sync(w->win);
    MPI_Win_unlock_all(w->win);
}

/* The request is complete from the start, so its wait alone would serve nobody. */
static void polling_oneself_lets_accumulates_in(const struct window *w)
{
    MPI_Win_lock_all(MPI_MODE_NOCHECK, w->win);
    if (rank > 0) {
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
        MPI_Accumulate(&(int){1}, 1, MPI_INT, 0, at(w, 0, 0), 1, MPI_INT, MPI_SUM, w->win);
        MPI_Win_flush(0, w->win);
    }
    for (int seen = -1; rank == 0 && seen != size - 2;) {
        MPI_Request request;
        MPI_Rget_accumulate(NULL, 0, MPI_INT, &seen, 1, MPI_INT, 0, at(w, 0, 0), 1, MPI_INT,
                            MPI_NO_OP, w->win, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Win_unlock_all(w->win);
}

/* The target stays outside MPI until every other rank of its host has added to its int. */
static void allocated_window_needs_no_target(MPI_Comm host, int host_rank, int host_size)
{
    int *mine;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, host, &mine, &win);
    *mine = 1;
    MPI_Barrier(host);
    if (host_rank > 0) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Accumulate(mine, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, win);
        MPI_Win_unlock(0, win);
    }
    while (host_rank == 0 && *(volatile int *)mine != host_size)
        sched_yield();
    MPI_Win_free(&win);
}

/* Rank r has r ints, so the first has none. */
static void shared_window_is_contiguous(MPI_Comm host, int host_rank, int host_size)
{
    int *mine, *all, unit;
    MPI_Aint bytes;
    MPI_Win win;
    MPI_Win_allocate_shared(host_rank * (MPI_Aint)sizeof(int), sizeof(int), MPI_INFO_NULL, host,
                            &mine, &win);
    for (int i = 0; i < host_rank; i++)
        mine[i] = host_rank;
    MPI_Win_fence(0, win);
    MPI_Win_shared_query(win, MPI_PROC_NULL, &bytes, &unit, &all);
    EXPECT_EQ(bytes, host_size > 1 ? sizeof(int) : 0);
    EXPECT_EQ(unit, sizeof(int));
    for (int owner = 1; owner < host_size; owner++)
        for (int i = 0; i < owner; i++)
            EXPECT_EQ(*all++, owner);
    MPI_Win_free(&win);
}

static void null_rank_stands_for_the_first(void)
{
    int mine, unit, *first, *any;
    MPI_Aint first_bytes, any_bytes;
    MPI_Win win;
    MPI_Win_create(&mine, sizeof mine, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_shared_query(win, 0, &first_bytes, &unit, &first);
    MPI_Win_shared_query(win, MPI_PROC_NULL, &any_bytes, &unit, &any);
    EXPECT(any_bytes == first_bytes && any == first);
    MPI_Win_free(&win);
}

static void *attribute(MPI_Win win, int key)
{
    void *value;
    int found;
    MPI_Win_get_attr(win, key, &value, &found);
    EXPECT(found);
    return value;
}

static void describes_itself(const struct window *w)
{
    bool dynamic = w->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    EXPECT(attribute(w->win, MPI_WIN_BASE) == (dynamic ? MPI_BOTTOM : w->ints));
    EXPECT_EQ(*(MPI_Aint *)attribute(w->win, MPI_WIN_SIZE), dynamic ? 0 : 3 * sizeof(int));
    EXPECT_EQ(*(int *)attribute(w->win, MPI_WIN_DISP_UNIT), dynamic ? 1 : sizeof(int));
    EXPECT_EQ(*(int *)attribute(w->win, MPI_WIN_CREATE_FLAVOR), w->flavor);
    EXPECT_EQ(*(int *)attribute(w->win, MPI_WIN_MODEL), MPI_WIN_UNIFIED);

    char text[MPI_MAX_OBJECT_NAME];
    int length, found;
    MPI_Win_set_name(w->win, "halo");
    MPI_Win_get_name(w->win, text, &length);
    EXPECT_EQ(strcmp(text, "halo"), 0);

    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "accumulate_ordering", "none");
    MPI_Win_set_info(w->win, info);
    MPI_Info_free(&info);
    MPI_Win_get_info(w->win, &info);
    MPI_Info_get_string(info, "accumulate_ordering", &(int){sizeof text}, text, &found);
    EXPECT_EQ(strcmp(text, "none"), 0);
    MPI_Info_free(&info);
}

static int count_deletion(MPI_Win, int, void *value, void *)
{
    ++*(int *)value;
    return MPI_SUCCESS;
}

static void freeing_deletes_attributes(void)
{
    int key, deletions = 0;
    MPI_Win win;
    MPI_Win_create(NULL, 0, 1, MPI_INFO_NULL, WORLD, &win);
    MPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, count_deletion, &key, NULL);
    MPI_Win_set_attr(win, key, &deletions);
    EXPECT(attribute(win, key) == &deletions);
    MPI_Win_free_keyval(&key);
    MPI_Win_free(&win);
    EXPECT_EQ(deletions, 1);
}

void run_tests(void)
{
    in_each_flavor(post_start_complete_wait, 1);
    in_each_flavor(a_burst_is_whole_when_exposure_ends, BURST_INTS);
    in_each_flavor(locks_exclude, 2);
    in_each_flavor(shared_locks_coexist, 1);
    in_each_flavor(sync_lets_puts_in, 1);
    in_each_flavor(polling_oneself_lets_accumulates_in, 1);
    in_each_flavor(describes_itself, 3);
    freeing_deletes_attributes();
    null_rank_stands_for_the_first();

    MPI_Comm host;
    int host_rank, host_size;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &host_rank);
    MPI_Comm_size(host, &host_size);
    allocated_window_needs_no_target(host, host_rank, host_size);
    shared_window_is_contiguous(host, host_rank, host_size);
    MPI_Comm_free(&host);
}
