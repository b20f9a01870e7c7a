#include "runtime/runtime.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "base/lock.h"
#include "base/settings.h"
#include "boot/hardware.h"
#include "boot/host.h"
#include "boot/job.h"
#include "coll/collective.h"
#include "comm/board.h"
#include "cuda/kinds.h"
#include "p2p/p2p.h"
#include "rma/window.h"
#include "runtime/early_exit.h"
#include "runtime/stdio_setup.h"
#include "stream/relay.h"

struct runtime runtime;

static void connect_ranks(bool threaded)
{
    job_join();
    settings_load();
    host_offer();
    net_offer();
    job_exchange();

    host_attach(threaded);
    presence_attach();
    boards_attach();
    net_attach();
    if (job_spans_hosts())
        job_exchange();

    host_start();
    net_start();
}

#define LEVEL(name) \
    {               \
        name, #name \
    }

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
    char size[16];
    snprintf(size, sizeof size, "%d", job.size);
    info_set(info, "maxprocs", size);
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

static void finish(void)
{
    early_exit_unwatch();
    await_all_ranks();
    relay_stop();
    requests_close();
    windows_close();
    net_stop();

    p2p_close();
    boards_detach();
    comms_close();
    ops_close();
    basic_types_close();
    info_free(handle_object(MPI_INFO_ENV));
    handle_close(MPI_INFO_ENV);
    handle_retire_all_but(1U << HANDLE_INFO | 1U << HANDLE_ERRHANDLER);
    hardware_unload();
    host_detach();
    job_leave();
    runtime.phase = RUNTIME_FINISHED;
}

static void finish_at_exit(void)
{
    if (runtime.users == 0 ||
        early_exit_warn(runtime.world == RUNTIME_RUNNING ? "MPI_Finalize" : "MPI_Session_finalize"))
        finish();
}

void runtime_start(int thread_level)
{
    connect_ranks(thread_level == MPI_THREAD_MULTIPLE);
    basic_types_open();
    ops_open();
    comms_open();
    runtime.thread_level = thread_level;
    runtime.main_thread = pthread_self();
    runtime.phase = RUNTIME_RUNNING;
    handle_open_predefined(MPI_INFO_ENV, HANDLE_INFO, describe_job());
    stdio_flush_on_crash();
    early_exit_watch(finish_at_exit);
    lock_enabled = thread_level == MPI_THREAD_MULTIPLE;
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
    fprintf(stream, "mpi-lite: " PACKAGE_VERSION "\nPMIx: %s\nhwloc: %s\n", job_pmix_version(),
            hardware_library_version());
    fprintf(stream, "Ranks: %d, of which %d share this host's %d usable cores\n", job.size,
            job.local_size, host.cores);
    net_print_config(stream);
    settings_print(stream);
}
