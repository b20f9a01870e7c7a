#include "runtime/runtime.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/error.h"
#include "base/finding_file.h"
#include "base/lock.h"
#include "base/once.h"
#include "base/settings.h"
#include "boot/hardware.h"
#include "boot/host.h"
#include "boot/job.h"
#include "coll/audit.h"
#include "coll/collective.h"
#include "coll/logbook.h"
#include "coll/schedule.h"
#include "comm/board.h"
#include "cuda/kinds.h"
#include "diagnose/checked.h"
#include "diagnose/deadlock.h"
#include "diagnose/leftovers.h"
#include "diagnose/observer.h"
#include "diagnose/signals.h"
#include "diagnose/stall.h"
#include "diagnose/variable.h"
#include "p2p/p2p.h"
#include "progress/progress.h"
#include "rma/creation.h"
#include "runtime/exit.h"
#include "stream/relay.h"
#include "trace/recorder.h"

struct runtime runtime;

static struct site started_at;

static void connect_ranks(bool threaded)
{
    job_join();
    settings_load();
    if (job.rank == 0 && !finding_file_create())
        error_fatal("cannot write the file that " FINDING_FILE_VARIABLE " names: %s",
                    strerror(errno));
    host_offer();
    net_offer();
    job_exchange();

    host_attach(threaded);
    once_share(host_share(sizeof(struct once_table)));
    presence_attach();
    boards_attach();
    net_attach();
    logbook_open();
    if (job_spans_hosts())
        job_exchange();

    host_start();
    boards_start();
    net_start();
}

#define LEVEL(name) {name, #name}

static const struct {
    int level;
    const char *name;
} thread_levels[] = {LEVEL(MPI_THREAD_SINGLE), LEVEL(MPI_THREAD_FUNNELED),
                     LEVEL(MPI_THREAD_SERIALIZED), LEVEL(MPI_THREAD_MULTIPLE)};

const char *thread_level_name(int level)
{
    for (size_t i = 0; i < COUNT_OF(thread_levels); i++)
        if (thread_levels[i].level == level)
            return thread_levels[i].name;
    return NULL;
}

int thread_level_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(thread_levels); i++)
        if (strcmp(thread_levels[i].name, name) == 0)
            return thread_levels[i].level;
    return MPI_UNDEFINED;
}

static struct info *describe_job(void)
{
    struct info *info = runtime_describe_environment();
    info_set_number(info, "maxprocs", job.size);
    info_set(info, "thread_level", thread_level_name(runtime.thread_level));
    return memory_kinds_announce(info);
}

static void await_all_ranks(void)
{
    fflush(stdout);
    mailboxes_drain();
    buffered_detach(&comm_world->send_buffer, NULL, NULL);
    buffered_detach(&comm_self->send_buffer, NULL, NULL);
    buffered_detach(&buffered_default, NULL, NULL);
    collective_barrier(comm_runtime);
}

static void for_each_comm(void (*action)(struct comm *comm))
{
    for (void *handle = NULL; (handle = handle_next(handle, HANDLE_COMM));)
        action(handle_object(handle));
}

static void end_collectives(void)
{
    for_each_comm(audit_board);
    await_all_ranks();
    net_drain(); /* a send that was freed may still be queued, and its receive too may be freed */
    while (progress_poll())
        continue;
    for_each_comm(leftovers_report_collectives);
    collective_barrier(comm_runtime); /* in which the others answer those reports' questions */
    while (progress_poll())
        continue;
    logbook_close();
}

static void finish(void)
{
    exit_unwatch();
    end_collectives();
    recorder_stop();
    leftovers_warn_of_handles();
    relay_stop();
    requests_close();
    windows_close();
    net_settle();
    leftovers_warn_of_messages();
    net_stop();

    schedules_close();
    p2p_close();
    checked_close();
    boards_detach();
    comms_close();
    ops_close();
    basic_types_close();
    info_free(handle_object(MPI_INFO_ENV));
    handle_close(MPI_INFO_ENV);
    handle_retire_all_but(1U << HANDLE_INFO | 1U << HANDLE_ERRHANDLER);
    hardware_unload();
    variables_close();
    sites_close();
    once_outlast_job();
    host_detach();
    job_leave();
    runtime.phase = RUNTIME_FINISHED;
}

static void warn_of_missing(const char *call)
{
    if (!once_at("missing-finalize", started_at))
        return;
    struct finding finding;
    finding_begin(&finding, "missing-finalize", "%sexited without calling %s", error_rank_prefix(),
                  call);
    struct row row = SITE_ROW(started_at, "started MPI");
    finding_add(&finding, &row);
    finding_note(&finding, "Call it on every path out of the program. Other MPIs fail the job.");
    error_warn_of(&finding);
}

static void finish_at_exit(void)
{
    lock_take(); /* for good: other threads may still be running */
    site_now = (struct site){STALL_EXIT_CALL, NULL};
    if (runtime.users)
        warn_of_missing(runtime.world == RUNTIME_RUNNING ? "MPI_Finalize" : "MPI_Session_finalize");
    recorder_enter(site_now);
    finish();
}

static pthread_mutex_t gate = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void runtime_enter_gate(void)
{
    pthread_mutex_lock(&gate);
}

int runtime_leave_gate(int result)
{
    pthread_mutex_unlock(&gate);
    return result;
}

void runtime_start(int thread_level)
{
    started_at = site_now;
    int threads_before = deadlock_count_threads();
    connect_ranks(thread_level == MPI_THREAD_MULTIPLE);
    /* If the program has other threads already, some of the new ones may be theirs. */
    deadlock_watch(threads_before == 1 ? deadlock_count_threads() - 1 : 0);
    basic_types_open();
    ops_open();
    comms_open();
    runtime.thread_level = thread_level;
    runtime.phase = RUNTIME_RUNNING;
    handle_open_predefined(MPI_INFO_ENV, HANDLE_INFO, describe_job());
    signals_join_job();
    exit_watch(finish_at_exit);
    recorder_start();
    observer_start(thread_level);
}

void runtime_leave_world(void)
{
    runtime.users--;
    if (runtime.outlasts_world)
        await_all_ranks();
    else
        finish();
    runtime.world = RUNTIME_FINISHED;
}

struct info *runtime_describe_environment(void)
{
    struct info *info = info_new();
    char text[MPI_MAX_INFO_VAL];
    info_set(info, "command", program_invocation_name);
    if (gethostname(text, sizeof text) == 0)
        info_set(info, "host", text);
    if (getcwd(text, sizeof text))
        info_set(info, "wdir", text);
    return info;
}

void runtime_print_config(FILE *stream)
{
    fprintf(stream, "mpi-lite: " PACKAGE_VERSION "\nPMIx: %s\nhwloc: %s (at build time)\n",
            job_pmix_version(), hardware_library_version());
    fprintf(stream, "Ranks: %d, of which %d share this host's %d usable cores\n", job.size,
            job.local_size, host.cores);
    net_print_config(stream);
    settings_print(stream);
}
