/* Mistakes with windows give the right class and message, and write nothing. */
#include "windows.h"

#define COUNT 4
#define LARGE 20000

static int put_one(const struct window *w, int target, int index)
{
    return MPI_Put(&rank, 1, MPI_INT, target, at(w, target, index), 1, MPI_INT, w->win);
}

static void expect_untouched(const struct window *w)
{
    MPI_Barrier(WORLD);
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(w->ints[i], -1);
}

static void outside_epochs(const struct window *w)
{
    MPI_Win win = w->win;
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    EXPECT_ERROR(put_one(w, right, 0), MPI_ERR_RMA_SYNC, "no epoch is open");
    EXPECT_ERROR(MPI_Win_unlock(0, win), MPI_ERR_RMA_SYNC, "rank 0 is not locked");
    EXPECT_ERROR(MPI_Win_flush_all(win), MPI_ERR_RMA_SYNC, "no rank is locked");
    EXPECT_ERROR(MPI_Win_complete(win), MPI_ERR_RMA_SYNC, "no MPI_Win_start");
    EXPECT_ERROR(MPI_Win_wait(win), MPI_ERR_RMA_SYNC, "no MPI_Win_post");

    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, win);
    if (size > 1)
        EXPECT_ERROR(put_one(w, right, 0), MPI_ERR_RMA_SYNC, "is not locked");
    EXPECT_ERROR(MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, win), MPI_ERR_RMA_SYNC, "locked already");
    EXPECT_ERROR(MPI_Win_fence(0, win), MPI_ERR_RMA_SYNC, "MPI_Win_unlock first");
    EXPECT_ERROR(MPI_Win_unlock_all(win), MPI_ERR_RMA_SYNC, "MPI_Win_unlock first");
    EXPECT_ERROR(MPI_Win_free(&win), MPI_ERR_RMA_SYNC, "MPI_Win_unlock first");
    MPI_Win_unlock(rank, win);

    MPI_Win_start(MPI_GROUP_EMPTY, 0, win);
    EXPECT_ERROR(put_one(w, 0, 0), MPI_ERR_RMA_SYNC, "target_rank = 0 is not in the group");
    MPI_Win_complete(win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    EXPECT_ERROR(put_one(w, right, 0), MPI_ERR_RMA_SYNC, "no epoch is open");
    expect_untouched(w);
}

/* Only its owner knows the range of a dynamic window, so there it is the flush that fails. */
static void expect_out_of_range(const struct window *w, int error)
{
    bool later = w->flavor == MPI_WIN_FLAVOR_DYNAMIC && right != rank;
    int flush_error = MPI_Win_flush(right, w->win);
    EXPECT_EQ(later ? error : flush_error, MPI_SUCCESS);
    EXPECT_ERROR(later ? flush_error : error, MPI_ERR_RMA_RANGE, "bytes");
}

static void outside_the_window(const struct window *w)
{
    MPI_Aint start = at(w, right, 0);
    int *data = new_pattern(LARGE, 0);
    MPI_Win_set_errhandler(w->win, MPI_ERRORS_RETURN);
    MPI_Win_lock_all(0, w->win);
    expect_out_of_range(w, put_one(w, right, COUNT));
    expect_out_of_range(w, MPI_Put(data, LARGE, MPI_INT, right, start, LARGE, MPI_INT, w->win));
    expect_out_of_range(w, MPI_Get(data, LARGE, MPI_INT, right, start, LARGE, MPI_INT, w->win));
    expect_out_of_range(
        w, MPI_Accumulate(data, 3, MPI_INT, right, start, 3, spaced_int, MPI_SUM, w->win));
    EXPECT_ERROR(MPI_Put(data, 1, MPI_INT, right, INTPTR_MAX, 1, MPI_INT, w->win),
                 MPI_ERR_RMA_RANGE, "beyond any memory");
    EXPECT_EQ(MPI_Win_unlock_all(w->win), MPI_SUCCESS);
    EXPECT_PATTERN(data, LARGE, 1, 0);
    expect_untouched(w);
}

static void bad_arguments(const struct window *w)
{
    MPI_Win win = w->win;
    int ints[2] = {0};
    double real = 0;
    MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Win_fence(1, win), MPI_ERR_ASSERT, "assert = 1");
    EXPECT_ERROR(MPI_Win_lock(7, 0, 0, win), MPI_ERR_LOCKTYPE, "lock_type = 7");
    EXPECT_ERROR(MPI_Win_flush(MPI_ANY_SOURCE, win), MPI_ERR_RANK, "rank = -1");
    EXPECT_ERROR(MPI_Win_set_attr(win, MPI_WIN_BASE, NULL), MPI_ERR_KEYVAL, "read-only");
    MPI_Win_fence(0, win);
    EXPECT_ERROR(MPI_Put(ints, 1, MPI_INT, 99, 0, 1, MPI_INT, win), MPI_ERR_RANK,
                 "target_rank = 99");
    EXPECT_ERROR(MPI_Put(ints, 1, MPI_INT, 0, 0, -1, MPI_INT, win), MPI_ERR_COUNT,
                 "target_count = -1");
    EXPECT_ERROR(MPI_Put(ints, 2, MPI_INT, 0, 0, 1, MPI_INT, win), MPI_ERR_TRUNCATE, "hold only 4");
    EXPECT_ERROR(MPI_Get(NULL, 1, MPI_INT, 0, 0, 1, MPI_INT, win), MPI_ERR_BUFFER, "origin_addr");
    EXPECT_ERROR(MPI_Get(ints, 1, MPI_INT, 0, 0, 1, MPI_DATATYPE_NULL, win), MPI_ERR_TYPE,
                 "target_datatype");
    EXPECT_ERROR(MPI_Rget(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, win, NULL), MPI_ERR_ARG, "request");
    EXPECT_ERROR(MPI_Accumulate(ints, 1, MPI_INT, 0, 0, 1, MPI_FLOAT, MPI_SUM, win), MPI_ERR_TYPE,
                 "MPI_FLOAT");
    EXPECT_ERROR(MPI_Accumulate(ints, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_NO_OP, win), MPI_ERR_OP,
                 "MPI_NO_OP");
    EXPECT_ERROR(MPI_Fetch_and_op(&real, ints, MPI_DOUBLE, 0, 0, MPI_BOR, win), MPI_ERR_OP,
                 "MPI_BOR");
    EXPECT_ERROR(MPI_Compare_and_swap(&real, &real, ints, MPI_DOUBLE, 0, 0, win), MPI_ERR_TYPE,
                 "MPI_DOUBLE");
    if (w->flavor != MPI_WIN_FLAVOR_DYNAMIC) {
        EXPECT_ERROR(put_one(w, 0, -1), MPI_ERR_DISP, "target_disp = -1");
        EXPECT_ERROR(MPI_Win_attach(win, ints, 4), MPI_ERR_RMA_FLAVOR, "MPI_Win_create_dynamic");
    }
    expect_untouched(w);
}

/* One type may cover several regions, with gaps that are not attached. */
static void attached_regions(const struct window *w)
{
    if (w->flavor != MPI_WIN_FLAVOR_DYNAMIC)
        return;
    const int data[] = {1, 2};
    MPI_Win_set_errhandler(w->win, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Win_attach(w->win, w->ints + 1, 4), MPI_ERR_RMA_ATTACH, "overlaps");
    MPI_Win_attach(w->win, &size, 0);
    EXPECT_ERROR(MPI_Win_detach(w->win, w->ints + 1), MPI_ERR_BASE, "not the start");
    EXPECT_EQ(MPI_Win_detach(w->win, &size), MPI_SUCCESS);
    MPI_Win_detach(w->win, w->ints);
    MPI_Win_attach(w->win, w->ints + 2, sizeof(int));
    MPI_Win_attach(w->win, w->ints, sizeof(int));
    MPI_Barrier(WORLD);

    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, w->win);
    expect_out_of_range(w, put_one(w, right, 1));
    MPI_Request request;
    int got;
    int error = MPI_Rget(&got, 1, MPI_INT, right, at(w, right, 3), 1, MPI_INT, w->win, &request);
    if (right != rank)
        EXPECT_ERROR(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_RMA_RANGE, "not attached");
    expect_out_of_range(w, error);
    MPI_Put(data, 2, MPI_INT, right, at(w, right, 0), 2, spaced_int, w->win);
    EXPECT_EQ(MPI_Win_unlock(right, w->win), MPI_SUCCESS);
    MPI_Barrier(WORLD);
    EXPECT_EQ(memcmp(w->ints, (int[]){1, -1, 2, -1}, COUNT * sizeof(int)), 0);
}

static void bad_windows(void)
{
    MPI_Win win = MPI_WIN_NULL;
    void *base;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Win_fence(0, win), MPI_ERR_WIN, "win is MPI_WIN_NULL");
    EXPECT_ERROR(MPI_Win_create(&base, -1, 1, MPI_INFO_NULL, WORLD, &win), MPI_ERR_SIZE,
                 "size = -1");
    EXPECT_ERROR(MPI_Win_create(&base, 8, 0, MPI_INFO_NULL, WORLD, &win), MPI_ERR_DISP,
                 "disp_unit = 0");
    EXPECT_ERROR(MPI_Win_create(NULL, 8, 1, MPI_INFO_NULL, WORLD, &win), MPI_ERR_BASE,
                 "null pointer");
    /* One rank asks for too much, and all hear of it. */
    EXPECT_ERROR(
        MPI_Win_allocate(rank == size - 1 ? INTPTR_MAX : 8, 1, MPI_INFO_NULL, WORLD, &base, &win),
        MPI_ERR_NO_MEM, "shared memory");
}

void run_tests(void)
{
    in_each_flavor(outside_epochs, COUNT);
    in_each_flavor(outside_the_window, COUNT);
    in_each_flavor(bad_arguments, COUNT);
    in_each_flavor(attached_regions, COUNT);
    bad_windows();
}
