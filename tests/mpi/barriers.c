/* Who waits for whom. The ranks of one host share a clock, so times tell the order of events. */
#include <mpi-ext.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "test.h"

/* Long enough for the waiting ranks to fall asleep. */
#define LATE_MICROSECONDS 20000

static double arrive(int late_rank)
{
    if (rank == late_rank)
        usleep(LATE_MICROSECONDS);
    return MPI_Wtime();
}

static void expect_left_after(double arrival, int late_rank, bool took_part)
{
    double departure = MPI_Wtime();
    MPI_Bcast(&arrival, 1, MPI_DOUBLE, late_rank, WORLD);
    EXPECT(!took_part || departure >= arrival);
}

static void barrier_waits_for_the_last(int late_rank)
{
    double arrival = arrive(late_rank);
    COLLECTIVE(MPI_Barrier, MPI_Ibarrier, WORLD);
    expect_left_after(arrival, late_rank, true);
}

/* The odd ranks wait in a receive meanwhile, so they would hang if the barrier needed them. */
static void barrier_among_even_ranks(void)
{
    int count = (size + 1) / 2, *listed = new_ints(count), late_rank = 2 * (count - 1);
    for (int i = 0; i < count; i++)
        listed[i] = 2 * ((i + rank) % count); /* each rank lists them in another order */
    double arrival = arrive(late_rank);
    if (rank % 2)
        MPI_Recv(NULL, 0, MPI_INT, left, 0, WORLD, MPI_STATUS_IGNORE);
    MPIX_Barrier_ranks(count, listed, WORLD);
    if (rank % 2 == 0 && right == rank + 1)
        MPI_Send(NULL, 0, MPI_INT, right, 0, WORLD);
    expect_left_after(arrival, late_rank, rank % 2 == 0);
}

/* Not promised by the standard, but programs rely on it. */
static void bcast_root_does_not_wait(void)
{
    int value = rank;
    if (rank != 0)
        MPI_Recv(NULL, 0, MPI_INT, 0, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    for (int peer = 1; rank == 0 && peer < size; peer++)
        MPI_Send(NULL, 0, MPI_INT, peer, 1, WORLD);
    EXPECT_EQ(value, 0);
}

static void barrier_may_cross_a_nonblocking_collective(void)
{
    MPI_Request request;
    int sum;
    if (rank == 0)
        MPI_Barrier(WORLD);
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    if (rank != 0)
        MPI_Barrier(WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT_EQ(sum, size * (size - 1) / 2);
}

static double processor_seconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Rank 1 fills the FIFO of the late rank, and the others wait in the barrier. */
static void waiting_ranks_leave_the_processor(void)
{
    enum {
        MESSAGES = 200
    };
    double before = processor_seconds(), began = MPI_Wtime();
    if (rank == 0)
        usleep(400000);
    for (int i = 0; i < MESSAGES && size > 1 && rank < 2; i++) {
        if (rank == 1)
            MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
        else
            MPI_Recv(NULL, 0, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Barrier(WORLD);
    EXPECT(processor_seconds() - before < 0.1 + (MPI_Wtime() - began) / 8);
}

/* A rank that waits among many may move to another CPU, but only to one that the program allows. */
static void waiting_keeps_the_programs_binding(void)
{
    cpu_set_t wide, narrow, after;
    sched_getaffinity(0, sizeof wide, &wide);
    CPU_ZERO(&narrow);
    CPU_SET(sched_getcpu(), &narrow);
    for (int cpu = 0; rank == 0 && cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &wide)) { /* the last, where its home is the first */
            CPU_ZERO(&narrow);
            CPU_SET(cpu, &narrow);
        }
    }
    const cpu_set_t *sets[] = {&narrow, &wide};
    for (int i = 0; i < COUNT_OF(sets); i++) {
        sched_setaffinity(0, sizeof *sets[i], sets[i]);
        for (int turn = 0; turn < 200; turn++)
            MPI_Barrier(WORLD);
        sched_getaffinity(0, sizeof after, &after);
        EXPECT(CPU_EQUAL(&after, sets[i]));
    }
}

void run_tests(void)
{
    waiting_keeps_the_programs_binding();
    for (form = 0; form < FORMS; form++)
        barrier_waits_for_the_last((int)form % size);
    barrier_among_even_ranks();
    bcast_root_does_not_wait();
    barrier_may_cross_a_nonblocking_collective();
    waiting_ranks_leave_the_processor();
}
