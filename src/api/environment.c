/* Start-up, shutdown, and questions about the environment. */
#include <stdlib.h>
#include <unistd.h>

#include <mpi-ext.h>

#include "api/argument.h"
#include "base/clock.h"
#include "base/once.h"
#include "boot/hardware.h"
#include "boot/host.h"
#include "config.h"
#include "trace/recorder.h"

static int initialize(struct call call, int required, int *provided)
{
    REQUIRE(&call, runtime.world == RUNTIME_NOT_STARTED, MPI_ERR_OTHER, "MPI %s",
            runtime.world == RUNTIME_RUNNING ? "is initialized already"
                                             : "cannot start again after MPI_Finalize");
    REQUIRE(&call, thread_level_name(required), MPI_ERR_ARG,
            "required = %d is none of the MPI_THREAD_ levels", required);
    if (!call_ok(&call))
        return call_end(&call);
    if (runtime.phase == RUNTIME_NOT_STARTED)
        runtime_start(required);
    observer_become_main_thread();
    runtime.users++;
    runtime.world = RUNTIME_RUNNING;
    if (provided)
        *provided = runtime.thread_level;
    return call_end(&call);
}

API(MPI_Init)(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    runtime_enter_gate();
    return runtime_leave_gate(initialize(CALL, MPI_THREAD_SINGLE, NULL));
}

API(MPI_Init_thread)(int *argc, char ***argv, int required, int *provided)
{
    (void)argc, (void)argv;
    runtime_enter_gate();
    return runtime_leave_gate(initialize(CALL, required, provided));
}

API(MPI_Finalize)(void)
{
    struct call call = CALL;
    REQUIRE(&call, runtime.world == RUNTIME_RUNNING, MPI_ERR_OTHER, "called %s",
            runtime.world == RUNTIME_NOT_STARTED ? "before MPI_Init" : "twice");
    bool finalizes = call_ok(&call);
    if (call_ok(&call))
        call.error = attributes_clear(&comm_self->attributes, MPI_COMM_SELF);
    if (call_ok(&call))
        call.error = attributes_clear(&comm_world->attributes, MPI_COMM_WORLD);
    lock_take();              /* errors are raised while their handlers still exist */
    recorder_enter(site_now); /* the wait for the other ranks is a part of the call */
    int result = call_end(&call);
    if (finalizes)
        runtime_leave_world();
    recorder_leave();
    lock_drop();
    return result;
}

API(MPI_Abort)(MPI_Comm comm, int errorcode)
{
    (void)comm; /* the whole job ends */
    (void)CALL;
    struct finding finding;
    once_await_last_word();
    finding_begin(&finding, "abort", "%scalled MPI_Abort with error code %d", error_rank_prefix(),
                  errorcode);
    struct row row = SITE_PLAIN_ROW(site_now);
    finding_add(&finding, &row);
    /* An exit status has 8 bits, and a code such as 256 must not read as success. */
    error_end_job(errorcode && errorcode % 256 == 0 ? EXIT_FAILURE : errorcode & 0xff, &finding);
}

/* Any thread may ask these at any time, so they touch nothing that is shared unless they fail. */
#define QUERY ((struct call){.function = __func__})

static int end_query(const struct call *query, const void *caller)
{
    if (call_ok(query))
        return MPI_SUCCESS;
    call_begin(query->function, caller);
    return call_end(query);
}

API(MPI_Initialized)(int *flag)
{
    struct call call = QUERY;
    CALL_REPORT(&call, flag, runtime.world != RUNTIME_NOT_STARTED);
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Finalized)(int *flag)
{
    struct call call = QUERY;
    CALL_REPORT(&call, flag, runtime.world == RUNTIME_FINISHED);
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Query_thread)(int *provided)
{
    struct call call = QUERY;
    arg_running(&call);
    CALL_REPORT(&call, provided, runtime.thread_level);
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Is_thread_main)(int *flag)
{
    struct call call = QUERY;
    arg_running(&call);
    CALL_REPORT(&call, flag, observer_is_main_thread());
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Get_version)(int *version, int *subversion)
{
    struct call call = QUERY;
    CALL_REPORT(&call, version, MPI_VERSION);
    CALL_REPORT(&call, subversion, MPI_SUBVERSION);
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Get_library_version)(char *version, int *resultlen)
{
    struct call call = QUERY;
    call_report_string(&call, version, resultlen, MPI_MAX_LIBRARY_VERSION_STRING, PACKAGE_STRING);
    return end_query(&call, __builtin_return_address(0));
}

API(MPI_Get_processor_name)(char *name, int *resultlen)
{
    struct call call = CALL;
    char host_name[MPI_MAX_PROCESSOR_NAME] = "";
    gethostname(host_name, sizeof host_name - 1);
    call_report_string(&call, name, resultlen, sizeof host_name, host_name);
    return call_end(&call);
}

API(MPI_Get_hw_resource_info)(MPI_Info *hw_info)
{
    struct call call = CALL;
    arg_running(&call);
    ARG_POINTER(&call, hw_info);
    if (call_ok(&call)) {
        struct info *info = info_new();
        for (int i = 0; i < HARDWARE_KIND_COUNT; i++)
            info_set(info, hardware_kinds[i],
                     hardware_enclosing_part(hardware_kinds[i]) == HARDWARE_NONE ? "false"
                                                                                 : "true");
        *hw_info = handle_open(HANDLE_INFO, info);
    }
    return call_end(&call);
}

/* Counts from about the job's start, so that even a float keeps the milliseconds. */
API_RETURNING(double, MPI_Wtime)(void)
{
    static _Atomic int64_t epoch;
    if (unlikely(!epoch))
        epoch = runtime.phase == RUNTIME_RUNNING ? host.start_time : clock_nanoseconds();
    return (double)(clock_nanoseconds() - epoch) / SECOND;
}

API_RETURNING(double, MPI_Wtick)(void)
{
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC, &tick);
    return (double)tick.tv_sec + (double)tick.tv_nsec / SECOND;
}

API(MPI_Pcontrol)(const int level, ...)
{
    (void)level; /* only a profiler that replaces this has a use for it */
    return MPI_SUCCESS;
}

int MPIX_Print_config(void)
{
    struct call call = CALL;
    arg_running(&call);
    if (call_ok(&call))
        runtime_print_config(stdout);
    return call_end(&call);
}
