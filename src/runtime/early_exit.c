#include "runtime/early_exit.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "boot/job.h"
#include "progress/presence.h"
#include "progress/wait.h"

/* A waiting rank polls several times in this period, even when it sleeps. */
#define SAMPLE_PERIOD (250 * MILLISECOND)
#define STALLED_SAMPLES 4

static void (*finalize_hook)(void);
static const char *forgotten;
static pid_t rank_process;
static bool exits_successfully;

static void note_status(int status, void *unused)
{
    (void)unused;
    exits_successfully = status == EXIT_SUCCESS;
}

void early_exit_watch(void (*finalize)(void))
{
    finalize_hook = finalize;
    rank_process = getpid();
    on_exit(note_status, NULL);
}

void early_exit_unwatch(void)
{
    finalize_hook = NULL;
}

static void end_job_if_all_wait(void)
{
    static int64_t next_sample;
    static int stalled_samples;
    if (clock_nanoseconds() < next_sample)
        return;
    next_sample = clock_nanoseconds() + SAMPLE_PERIOD;
    stalled_samples = presence_all_stalled() ? stalled_samples + 1 : 0;
    if (stalled_samples == STALLED_SAMPLES)
        error_fatal("exited without calling %s, and the other ranks are waiting for it", forgotten);
}

bool early_exit_warn(const char *missing_call)
{
    forgotten = missing_call;
    error_warn("exited without calling %s", forgotten);
    wait_set_idle_hook(end_job_if_all_wait);
    /* We could not tell whether ranks on other hosts are stuck, so their launcher decides. */
    return !job_spans_hosts();
}

/* A destructor runs after the program's own exit handlers, which may yet call MPI_Finalize. */
__attribute__((destructor)) static void finalize_at_exit(void)
{
    if (finalize_hook && exits_successfully && getpid() == rank_process)
        finalize_hook();
}
