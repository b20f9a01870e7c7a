/* Threads use windows at once: each one of its own, and all a common one. */
#include "threads.h"
#include "windows.h"

#define ROUNDS 10
#define LONG_COUNT 3000 /* more than a command holds */

int thread_level_wanted = MPI_THREAD_MULTIPLE;

static const struct window *common;

static void use_own_window(int thread, MPI_Comm comm)
{
    int *mine, seen;
    MPI_Win win;
    MPI_Win_allocate(sizeof *mine, sizeof *mine, MPI_INFO_NULL, comm, &mine, &win);
    MPI_Win_fence(0, win);
    MPI_Put(&thread, 1, MPI_INT, right, 0, 1, MPI_INT, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
        MPI_Get(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        seen++;
        MPI_Put(&seen, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        MPI_Win_unlock(0, win);
    }
    MPI_Barrier(comm);
    EXPECT_EQ(*mine, thread + (rank == 0 ? ROUNDS * size : 0));
    MPI_Win_free(&win);
}

/* The window has a counter, and then a block for each thread. */
static void use_common_epoch(int thread, MPI_Comm)
{
    MPI_Aint block = at(common, right, 1 + thread * LONG_COUNT);
    int data[LONG_COUNT], back[LONG_COUNT], last = -2;
    for (int round = 0; round < ROUNDS; round++) {
        int seen;
        MPI_Fetch_and_op(&(int){1}, &seen, MPI_INT, 0, at(common, 0, 0), MPI_SUM, common->win);
        MPI_Win_flush_local(0, common->win);
        EXPECT(seen > last);
        last = seen;

        for (int i = 0; i < LONG_COUNT; i++)
            data[i] = pattern(thread + round, i);
        MPI_Put(data, LONG_COUNT, MPI_INT, right, block, LONG_COUNT, MPI_INT, common->win);
        MPI_Win_flush_all(common->win);
        MPI_Request request;
        MPI_Rget(back, LONG_COUNT, MPI_INT, right, block, LONG_COUNT, MPI_INT, common->win,
                 &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT_PATTERN(back, LONG_COUNT, 1, thread + round);
    }
}

static void threads_share_an_epoch(const struct window *w)
{
    common = w;
    MPI_Win_lock_all(0, w->win);
    run_in_threads(use_common_epoch);
    MPI_Win_unlock_all(w->win);
    MPI_Barrier(WORLD);
    EXPECT_EQ(w->ints[0], rank == 0 ? THREADS * ROUNDS * size - 1 : -1);
}

/* No two threads of a rank have the same target. */
static void lock_own_targets(int thread, MPI_Comm)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int target = thread; target < size; target += THREADS) {
            int value;
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, common->win);
            MPI_Get(&value, 1, MPI_INT, target, at(common, target, 0), 1, MPI_INT, common->win);
            MPI_Win_flush(target, common->win);
            value++;
            MPI_Put(&value, 1, MPI_INT, target, at(common, target, 0), 1, MPI_INT, common->win);
            MPI_Win_unlock(target, common->win);
        }
    }
}

static void threads_lock_different_ranks(const struct window *w)
{
    common = w;
    run_in_threads(lock_own_targets);
    MPI_Barrier(WORLD);
    EXPECT_EQ(w->ints[0], ROUNDS * size - 1);
}

void run_tests(void)
{
    run_in_threads(use_own_window);
    in_each_flavor(threads_share_an_epoch, 1 + THREADS * LONG_COUNT);
    in_each_flavor(threads_lock_different_ranks, 1);
}
