/* Puts, gets and accumulates, in each flavor of window, of sizes that take each path. */
#include "windows.h"

static int count;

static void put_and_get(const struct window *w)
{
    MPI_Win_fence(MPI_MODE_NOPRECEDE, w->win);
    MPI_Put(new_pattern(count, rank), count, MPI_INT, right, at(w, right, 1), count, MPI_INT,
            w->win);
    MPI_Win_fence(0, w->win);
    EXPECT_PATTERN(w->ints + 1, count, 1, left);
    EXPECT_EQ(w->ints[0], -1);
    EXPECT_EQ(w->ints[count + 1], -1);

    int *dense = new_ints(count);
    int *spaced = new_ints(2 * count);
    MPI_Get(dense, count, MPI_INT, right, at(w, right, 1), count, MPI_INT, w->win);
    MPI_Get_c(spaced, count, spaced_int, right, at(w, right, 1), count, MPI_INT, w->win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, w->win);
    EXPECT_PATTERN(dense, count, 1, rank);
    EXPECT_PATTERN(spaced, count, 2, rank);
}

/* Every other int, with each two neighbours swapped, so that the description is a long table. */
static MPI_Datatype shuffled_type(int *places)
{
    MPI_Datatype type;
    for (int i = 0; i < count; i++)
        places[i] = 2 * ((i ^ 1) < count ? i ^ 1 : i);
    MPI_Type_create_indexed_block(count, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    return type;
}

static void derived_targets(const struct window *w)
{
    int *places = new_ints(count);
    int *data = new_pattern(count, rank);
    int *back = new_ints(count);
    MPI_Datatype type = shuffled_type(places);
    MPI_Win_fence(0, w->win);
    MPI_Put(data, count, MPI_INT, right, at(w, right, 0), 1, type, w->win);
    MPI_Win_fence(0, w->win);
    MPI_Get(back, count, MPI_INT, right, at(w, right, 0), 1, type, w->win);
    MPI_Win_fence(0, w->win);
    MPI_Accumulate(data, count, MPI_INT, right, at(w, right, 0), 1, type, MPI_SUM, w->win);
    MPI_Type_free(&type);
    MPI_Win_fence(0, w->win);
    EXPECT_PATTERN(back, count, 1, rank);
    for (int i = 0; i < count; i++) {
        EXPECT_EQ(w->ints[places[i]], 2 * pattern(left, i));
        EXPECT_EQ(w->ints[places[i] + 1], -1);
    }
}

/* With no flush between them, and a small one after a large one. */
static void accumulates_keep_their_order(const struct window *w)
{
    MPI_Aint start = at(w, right, 0);
    int *data = new_pattern(count, rank);
    int *before = new_ints(2 * count);
    int last;
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, w->win);
    MPI_Accumulate(data, count, MPI_INT, right, start, count, spaced_int, MPI_REPLACE, w->win);
    MPI_Get_accumulate(data, count, MPI_INT, before, count, spaced_int, right, start, count,
                       spaced_int, MPI_SUM, w->win);
    MPI_Fetch_and_op(NULL, &last, MPI_INT, right, at(w, right, 2 * count - 2), MPI_NO_OP, w->win);
    MPI_Win_unlock(right, w->win);
    EXPECT_PATTERN(before, count, 2, rank);
    EXPECT_EQ(last, 2 * data[count - 1]);
}

static void requests(const struct window *w)
{
    MPI_Aint start = at(w, right, 0);
    MPI_Request pending[2];
    int *data = new_pattern(count, rank);
    int *back = new_ints(count);
    MPI_Win_lock_all(0, w->win);
    MPI_Rput(data, count, MPI_INT, right, start, count, MPI_INT, w->win, pending);
    MPI_Wait(pending, MPI_STATUS_IGNORE);
    memset(data, 0, count * sizeof *data);
    MPI_Win_flush(right, w->win);
    MPI_Rget(back, count, MPI_INT, right, start, count, MPI_INT, w->win, pending);
    MPI_Wait(pending, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(back, count, 1, rank);

    MPI_Raccumulate(back, count, MPI_INT, right, start, count, MPI_INT, MPI_BXOR, w->win, pending);
    int *zeros = new_ints(count);
    MPI_Rget_accumulate(NULL, 0, MPI_DATATYPE_NULL, zeros, count, MPI_INT, right, start, count,
                        MPI_INT, MPI_NO_OP, w->win, pending + 1);
    MPI_Win_unlock_all(w->win);
    MPI_Waitall(2, pending, MPI_STATUSES_IGNORE);
    EXPECT_EQ(memcmp(zeros, data, count * sizeof *data), 0);
}

/* Three kinds of call add to one int, which the target also adds to itself. */
static void accumulates_are_atomic(const struct window *w)
{
    const int rounds = 30, ones[] = {1, 1};
    MPI_Aint counter = at(w, 0, 0);
    MPI_Win_lock_all(0, w->win);
    for (int i = 0; i < rounds; i++) {
        int seen, expected, next;
        MPI_Accumulate(ones, 2, MPI_INT, 0, counter, 2, MPI_INT, MPI_SUM, w->win);
        MPI_Fetch_and_op(ones, &seen, MPI_INT, 0, counter, MPI_SUM, w->win);
        MPI_Win_flush_local(0, w->win);
        do {
            expected = seen;
            next = expected + 1;
            MPI_Compare_and_swap(&next, &expected, &seen, MPI_INT, 0, counter, w->win);
            MPI_Win_flush_all(w->win);
        } while (seen != expected);
    }
    MPI_Win_unlock_all(w->win);
    MPI_Barrier(WORLD);
    EXPECT_EQ(w->ints[0], rank == 0 ? 3 * rounds * size - 1 : -1);
    EXPECT_EQ(w->ints[1], rank == 0 ? rounds * size - 1 : -1);
}

static void pairs_combine(const struct window *w)
{
    struct {
        short value;
        int index;
    } mine = {(short)(rank % 2), rank}, best;
    MPI_Win_fence(0, w->win);
    MPI_Accumulate(&mine, 1, MPI_SHORT_INT, 0, at(w, 0, 0), 1, MPI_SHORT_INT, MPI_MAXLOC, w->win);
    MPI_Win_fence(0, w->win);
    MPI_Get(&best, 1, MPI_SHORT_INT, 0, at(w, 0, 0), 1, MPI_SHORT_INT, w->win);
    MPI_Win_fence(0, w->win);
    EXPECT_EQ(best.value, size > 1);
    EXPECT_EQ(best.index, size > 1);
}

void run_tests(void)
{
    const int counts[] = {1, 7, 2020, 50001};
    for (int i = 0; i < COUNT_OF(counts); i++) {
        count = counts[i];
        in_each_flavor(put_and_get, count + 2);
        in_each_flavor(derived_targets, 2 * count);
        in_each_flavor(accumulates_keep_their_order, 2 * count);
        in_each_flavor(requests, count);
    }
    in_each_flavor(accumulates_are_atomic, 2);
    in_each_flavor(pairs_combine, 2);
}
