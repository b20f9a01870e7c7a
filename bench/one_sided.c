/* The one-sided rows, on an allocated window. Each rank's target is the next one. */
#include <stddef.h>
#include <string.h>

#include "bench.h"

#define MAX_WINDOW_SIZE (4 << 20)
#define MOST_IN_SMALL_PUTS 100000

static MPI_Win win = MPI_WIN_NULL;
static char *exposed;
static int target, origin;
static int additions; /* that each rank has made to its target */

void close_window(void)
{
    if (win != MPI_WIN_NULL)
        MPI_Win_free(&win);
}

static void open_window(void)
{
    int bytes = size ? size : (int)sizeof(int);
    close_window();
    MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &win);
    memset(exposed, 0, bytes);
    target = (rank + 1) % ranks;
    origin = (rank + ranks - 1) % ranks;
    additions = 0;
}

static void put(void)
{
    write_payload(sent, size, rank);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Put(sent, size, MPI_BYTE, target, 0, size, MPI_BYTE, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    check_payload(exposed, size, origin);
}

/* The same bytes, 8 at a time. */
static void small_puts(void)
{
    write_payload(sent, size, rank);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    for (int at = 0; at < size; at += 8) {
        int count = size - at < 8 ? size - at : 8;
        MPI_Put(sent + at, count, MPI_BYTE, target, at, count, MPI_BYTE, win);
    }
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    check_payload(exposed, size, origin);
}

static void get(void)
{
    write_payload(exposed, size, rank);
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Get(received, size, MPI_BYTE, target, 0, size, MPI_BYTE, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    check_payload(received, size, target);
}

static void accumulate(void)
{
    int count = size / (int)sizeof(int);
    for (int i = 0; i < count; i++)
        ((int *)sent)[i] = 1;
    MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
    MPI_Accumulate(sent, count, MPI_INT, target, 0, count, MPI_INT, MPI_SUM, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
    int right = 1;
    additions++;
    for (int i = 0; i < count; i++)
        right &= ((int *)exposed)[i] == additions;
    check(right);
}

/* A whole passive epoch. */
static void fetch_and_op(void)
{
    int one = 1, before;
    MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win);
    MPI_Fetch_and_op(&one, &before, MPI_INT, target, 0, MPI_SUM, win);
    MPI_Win_unlock(target, win);
    check(before == additions++);
}

const struct row one_sided_rows[] = {
    {"put", put, MAX_WINDOW_SIZE, open_window},
    {"small_puts", small_puts, MOST_IN_SMALL_PUTS, open_window},
    {"get", get, MAX_WINDOW_SIZE, open_window},
    {"accumulate", accumulate, MAX_WINDOW_SIZE, open_window},
    {"fetch_and_op", fetch_and_op, 0, open_window},
    {0},
};
