/* Accumulates on integers, and waits for locks, with a count of the atomics asked of UCX. */
#include <dlfcn.h>
#include <stdint.h>
#include <time.h>

#include "windows.h"

#define SLOTS 4

static int atomics;
static bool is_across_hosts, is_wordwise;

/* The library calls this in place of UCX's own. */
__attribute__((visibility("default"))) void *ucp_atomic_op_nbx(void *endpoint, int operation,
                                                               const void *operand, size_t count,
                                                               uint64_t address, void *key,
                                                               const void *param);
void *ucp_atomic_op_nbx(void *endpoint, int operation, const void *operand, size_t count,
                        uint64_t address, void *key, const void *param)
{
    typeof(&ucp_atomic_op_nbx) real;
    *(void **)&real = dlsym(RTLD_NEXT, __func__);
    atomics++;
    return real(endpoint, operation, operand, count, address, key, param);
}

/* Ints or longs, which begin `shift` bytes into the window. */
struct numbers {
    MPI_Win win;
    MPI_Datatype type;
    int width, shift;
};

union number {
    int32_t narrow;
    int64_t wide;
};

static union number number(const struct numbers *n, int64_t value)
{
    return n->width == 4 ? (union number){.narrow = (int32_t)value} : (union number){.wide = value};
}

static int64_t value_of(const struct numbers *n, union number number)
{
    return n->width == 4 ? number.narrow : number.wide;
}

static int64_t fetch_and_op(const struct numbers *n, int target, int slot, MPI_Op op, int64_t value)
{
    union number operand = number(n, value), result;
    MPI_Fetch_and_op(&operand, &result, n->type, target, n->shift + slot * n->width, op, n->win);
    MPI_Win_flush(target, n->win);
    return value_of(n, result);
}

/* The result overwrites the value to compare with. */
static int64_t swap_if(const struct numbers *n, int target, int64_t expected, int64_t value)
{
    union number operand = number(n, value), result = number(n, expected);
    MPI_Compare_and_swap(&operand, &result, &result, n->type, target, n->shift, n->win);
    MPI_Win_flush(target, n->win);
    return value_of(n, result);
}

static void every_operator_works(const struct numbers *n)
{
    int64_t high = n->width == 4 ? 0 : INT64_C(1) << 40;
    const struct {
        MPI_Op op;
        int64_t operand, after;
    } steps[] = {
        {MPI_SUM, -3, -3},         {MPI_REPLACE, high + 12, high + 12},
        {MPI_BOR, 5, high + 13},   {MPI_BXOR, 3, high + 14},
        {MPI_BAND, ~2, high + 12}, {MPI_NO_OP, 9, high + 12},
        {MPI_MIN, -7, -7},         {MPI_PROD, -2, 14},
    };
    int64_t value = 0;
    for (int i = 0; i < COUNT_OF(steps); i++) {
        EXPECT_EQ(fetch_and_op(n, right, 0, steps[i].op, steps[i].operand), value);
        value = steps[i].after;
    }
    EXPECT_EQ(swap_if(n, right, 13, 1), 14);
    EXPECT_EQ(swap_if(n, right, 14, high - 1), 14);
    EXPECT_EQ(fetch_and_op(n, right, 0, MPI_NO_OP, 0), high - 1);
    EXPECT_EQ(fetch_and_op(n, right, 1, MPI_NO_OP, 0), 0);
}

/* With no flush between them, single ones before and after those that no one atomic can do. */
static void order_is_kept(const struct numbers *n)
{
    union number two = number(n, 2), five = number(n, 5), seen[3];
    MPI_Fetch_and_op(&five, &seen[0], n->type, right, n->shift, MPI_SUM, n->win);
    MPI_Accumulate(&two, 1, n->type, right, n->shift, 1, n->type, MPI_SUM, n->win);
    MPI_Accumulate(&two, 1, n->type, right, n->shift, 1, n->type, MPI_PROD, n->win);
    MPI_Fetch_and_op(&five, &seen[1], n->type, right, n->shift, MPI_REPLACE, n->win);
    MPI_Fetch_and_op(NULL, &seen[2], n->type, right, n->shift, MPI_NO_OP, n->win);
    MPI_Win_flush(right, n->win);
    EXPECT_EQ(value_of(n, seen[0]), 0);
    EXPECT_EQ(value_of(n, seen[1]), 14);
    EXPECT_EQ(value_of(n, seen[2]), 5);
}

/* All ranks add to slot 0 of rank 0 in three ways, one of which also covers slot 2. */
static void no_addition_is_lost(const struct numbers *n)
{
    const int rounds = 40;
    const int32_t narrow_ones[] = {1, 1};
    const int64_t wide_ones[] = {1, 1};
    MPI_Datatype every_other;
    MPI_Type_vector(2, 1, 2, n->type, &every_other);
    MPI_Type_commit(&every_other);
    for (int i = 0; i < rounds; i++) {
        MPI_Accumulate(n->width == 4 ? (const void *)narrow_ones : wide_ones, 2, n->type, 0,
                       n->shift, 1, every_other, MPI_SUM, n->win);
        MPI_Win_flush(0, n->win);
        int64_t seen = fetch_and_op(n, 0, 0, MPI_SUM, 1), expected;
        do {
            expected = seen;
            seen = swap_if(n, 0, expected, expected + 1);
        } while (seen != expected);
    }
    MPI_Type_free(&every_other);
    MPI_Barrier(WORLD);
    EXPECT_EQ(fetch_and_op(n, 0, 0, MPI_NO_OP, 0), 3 * rounds * size);
    EXPECT_EQ(fetch_and_op(n, 0, 1, MPI_NO_OP, 0), 0);
    EXPECT_EQ(fetch_and_op(n, 0, 2, MPI_NO_OP, 0), rounds * size);
}

static void on_zeroed_numbers(void (*test)(const struct numbers *n), struct numbers n)
{
    int64_t memory[SLOTS] = {0};
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_accumulate_granularity", is_wordwise ? "1" : "0");
    MPI_Win_create(memory, sizeof memory, 1, info, WORLD, &n.win);
    MPI_Info_free(&info);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, n.win);
    test(&n);
    MPI_Win_unlock_all(n.win);
    MPI_Win_free(&n.win);
}

/* The tests' hosts have only TCP, where the target performs UCX's atomics. */
static void fetching_is_one_atomic(const struct numbers *n)
{
    int before = atomics;
    fetch_and_op(n, right, 0, MPI_SUM, 1);
    swap_if(n, right, 1, 2);
    EXPECT_EQ(atomics - before, is_across_hosts && n->shift == 0 ? 2 : 0);
}

/* A network card may be at work on its words, so the owner's CPU must keep off them. */
static void hint_makes_the_owner_use_atomics(const struct numbers *n)
{
    int before = atomics;
    fetch_and_op(n, rank, 0, MPI_SUM, 1);
    fetch_and_op(n, rank, 0, MPI_MAX, 2);
    EXPECT_EQ(atomics - before, is_across_hosts && is_wordwise && n->shift == 0 ? 2 : 0);
}

/* The last rank holds the lock for a while. The others ask again only after a release. */
static void waiting_for_a_lock_is_quiet(const struct window *w)
{
    int holder = size - 1, before = atomics;
    if (rank == holder)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w->win);
    MPI_Barrier(WORLD);
    if (rank == holder)
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    else
        MPI_Win_lock(rank % 2 ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, w->win);
    MPI_Win_unlock(0, w->win);
    EXPECT(atomics - before <= 8 * size);
}

void run_tests(void)
{
    is_across_hosts = spans_hosts();

    const struct numbers kinds[] = {
        {.type = MPI_INT, .width = 4},
        {.type = MPI_INT64_T, .width = 8},
        {.type = MPI_INT64_T, .width = 8, .shift = 4},
    };
    for (int i = 0; i < 2 * COUNT_OF(kinds); i++) {
        is_wordwise = i % 2;
        on_zeroed_numbers(every_operator_works, kinds[i / 2]);
        on_zeroed_numbers(order_is_kept, kinds[i / 2]);
        on_zeroed_numbers(no_addition_is_lost, kinds[i / 2]);
        on_zeroed_numbers(fetching_is_one_atomic, kinds[i / 2]);
        on_zeroed_numbers(hint_makes_the_owner_use_atomics, kinds[i / 2]);
    }
    in_each_flavor(waiting_for_a_lock_is_quiet, 1);
}
