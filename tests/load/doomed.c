/*
 * doomed RANK PHASE MICROSECONDS: a busy job, one of whose ranks gets SIGKILL that long after it
 * enters "start-up", "communication" or "shutdown". It never gets past the end of main(). In the
 * phase "assertion", UCX aborts the other ranks first.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    LARGE = 1 << 17
};

static char **arguments;

static int is_victim(void)
{
    const char *rank = getenv("PMIX_RANK");
    return rank && strcmp(rank, arguments[1]) == 0;
}

static int is_fatal(const char *phase)
{
    return strcmp(phase, arguments[2]) == 0;
}

static void enter(const char *phase)
{
    if (!is_victim() || !is_fatal(phase))
        return;
    long delay = strtol(arguments[3], NULL, 10);
    struct sigevent death = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    struct itimerspec when = {.it_value = {delay / 1000000, delay % 1000000 * 1000 + 1}};
    timer_t timer;
    if (timer_create(CLOCK_MONOTONIC, &death, &timer) || timer_settime(timer, 0, &when, NULL))
        abort();
}

/* Every kind of shared state, so that the victim may die holding any of it. */
static void communicate(void)
{
    static int out[LARGE], in[LARGE];
    int rank, size, *base;
    MPI_Comm comm;
    MPI_Win window;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    int next = (rank + 1) % size;
    for (int count = 2; count <= LARGE; count *= 16) {
        MPI_Sendrecv(out, count, MPI_INT, next, 0, in, count, MPI_INT, MPI_ANY_SOURCE, 0, comm,
                     MPI_STATUS_IGNORE);
        MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, comm);
    }
    MPI_Win_allocate(sizeof *base, 1, MPI_INFO_NULL, comm, &base, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Put(out, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
    MPI_Comm_free(&comm);
}

static void fail_in_ucx(void)
{
    void (*fail)(const char *file, unsigned line, const char *function, const char *format, ...) =
        dlsym(RTLD_DEFAULT, "ucs_fatal_error_format");
    enter("assertion");
    if (!is_victim())
        fail(__FILE__, __LINE__, __func__, "Assertion failed");
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    arguments = argv;
    enter("start-up");
    MPI_Init(&argc, &argv);
    if (is_fatal("assertion"))
        fail_in_ucx();
    enter("communication");
    do
        communicate();
    while (!is_fatal("shutdown"));
    enter("shutdown");
    MPI_Finalize();
    while (is_victim())
        pause();
    return 0;
}
