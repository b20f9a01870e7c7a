/*
 * Usage: bench [ROW...] [SIZE...]
 * With BENCH_THREADED set, it asks for MPI_THREAD_MULTIPLE, as mpi4py does.
 * Prints "ROW SIZE MICROSECONDS" for each, the time of one operation in the best of a few batches.
 */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BATCH_SECONDS 0.004
#define BATCHES 3

int rank, ranks, size, round_number;
char *sent, *received;

void check(int condition)
{
    if (!condition) {
        fprintf(stderr, "bench: rank %d received wrong data\n", rank);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

void write_payload(char *start, int length, int sender)
{
    memset(start, (round_number + sender) & 0x7f, length);
}

void check_payload(const char *start, int length, int sender)
{
    check(start[0] == ((round_number + sender) & 0x7f) &&
          memcmp(start, start + 1, length - 1) == 0);
}

/* From the first rank's start to the last one's end: ranks that share cores may run in shifts. */
static double time_batch(const struct row *row, int operations)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < operations; i++, round_number++)
        row->run();
    MPI_Barrier(MPI_COMM_WORLD);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static void measure(const struct row *row)
{
    if (row->set_up)
        row->set_up();
    time_batch(row, 1); /* makes the connections, and touches the memory */
    double best = 1e9;
    for (int operations = 1, batches = 0; batches < BATCHES;) {
        double seconds = time_batch(row, operations);
        if (seconds < BATCH_SECONDS) {
            operations *= 2;
            continue;
        }
        batches++;
        best = seconds / operations < best ? seconds / operations : best;
    }
    if (rank == 0)
        printf("%s %d %.4f\n", row->name, size, best * 1e6);
}

static int is_wanted(const struct row *row, char **arguments)
{
    int any_named = 0;
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, row->name) == 0)
            return 1;
        any_named |= strtol(*arguments, NULL, 10) == 0;
    }
    return !any_named;
}

static void measure_sizes(const struct row *row, char **arguments)
{
    static const int usual[] = {8, 777, 12345, 70001, 1000003, MAX_SIZE};
    int any_given = 0;
    for (; row->max_size && *arguments; arguments++) {
        size = (int)strtol(*arguments, NULL, 10);
        any_given |= size > 0;
        if (size >= 8 && size <= row->max_size)
            measure(row);
    }
    for (size_t i = 0; !any_given && i < sizeof usual / sizeof *usual; i++) {
        size = row->max_size ? usual[i] : 0;
        if (size <= row->max_size && (size || i == 0))
            measure(row);
    }
}

int main(int argc, char **argv)
{
    int level = getenv("BENCH_THREADED") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE;
    MPI_Init_thread(&argc, &argv, level, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    sent = malloc(BUFFER_SIZE);
    received = malloc(BUFFER_SIZE);
    if (ranks < 2 || !sent || !received) {
        fprintf(stderr, "bench: needs at least 2 ranks, and %d MiB for each\n", BUFFER_SIZE >> 19);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }

    const struct row *lists[] = {message_rows, collective_rows, other_form_rows, one_sided_rows,
                                 file_rows};
    for (size_t list = 0; list < sizeof lists / sizeof *lists; list++)
        for (const struct row *row = lists[list]; row->name; row++)
            if (is_wanted(row, argv + 1))
                measure_sizes(row, argv + 1);

    free_derived_type();
    free_other_forms();
    close_window();
    close_file();
    free(sent);
    free(received);
    MPI_Finalize();
    return 0;
}
