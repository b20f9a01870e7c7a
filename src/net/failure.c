#include "net/failure.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define asm __asm__ /* which UCX 1.22 uses here, although ISO C lacks it */
#include <ucs/debug/log_def.h>

#include "base/error.h"
#include "boot/job.h"
#include "boot/shortage.h"
#include "net/directory.h"
#include "net/net.h"

/* Most failures follow a peer's death. Give the launcher time to report that cause instead. */
#define SECONDS_FOR_LAUNCHER 1

atomic_bool failure_recorded;

static atomic_bool ignoring;
static atomic_flag log_line_taken = ATOMIC_FLAG_INIT; /* UCX logs from a thread of its own too */
static char log_line[256];
static ucs_status_t recorded_status;
static int recorded_peer = FAILURE_NO_PEER;

static const char *without_full_stop(char *text)
{
    char *stop = strrchr(text, '.');
    if (stop && !stop[1])
        *stop = '\0';
    return text;
}

static ucs_log_func_rc_t on_log(const char *, unsigned, const char *, ucs_log_level_t level,
                                const ucs_log_component_config_t *, const char *format,
                                va_list arguments)
{
    if (level != UCS_LOG_LEVEL_ERROR && level != UCS_LOG_LEVEL_WARN)
        return UCS_LOG_FUNC_RC_CONTINUE;
    if (ignoring)
        return UCS_LOG_FUNC_RC_STOP;
    char text[sizeof log_line];
    vsnprintf(text, sizeof text, format, arguments);
    if (level == UCS_LOG_LEVEL_WARN) { /* which UCX would write into the program's stdout */
        /* Those are our own settings for shared memory, if the user has chosen other transports. */
        if (!strstr(text, "invalid configuration"))
            error_warn("UCX: %s", text);
    } else if (!atomic_flag_test_and_set(&log_line_taken)) {
        /* UCX would go on to fail an assertion, or to make a peer fail. Either hides the cause. */
        if (*shortage_advice(text))
            error_fatal("UCX reports: %s%s", without_full_stop(text), shortage_advice(text));
        memcpy(log_line, text, sizeof log_line);
        failure_recorded = true;
    }
    return UCS_LOG_FUNC_RC_STOP;
}

void failure_watch_log(void)
{
    ucs_log_push_handler(on_log);
}

void failure_ignore(bool ignore)
{
    ignoring = ignore;
}

void failure_record(ucs_status_t status, int peer)
{
    if (ignoring)
        return;
    recorded_status = status;
    if (recorded_peer == FAILURE_NO_PEER)
        recorded_peer = peer;
    failure_recorded = true;
}

static void await_launcher(void)
{
    if (job.size > 1)
        sleep(SECONDS_FOR_LAUNCHER);
}

void net_delay_own_abort(const uintptr_t frames[], int count)
{
    Dl_info ucs, frame;
    if (!dladdr((void *)ucs_status_string, &ucs))
        return;
    for (int i = 0; i < count; i++) {
        if (dladdr((void *)frames[i], &frame) && frame.dli_fbase == ucs.dli_fbase) {
            await_launcher();
            return;
        }
    }
}

void failure_report(ucs_status_t status, const char *action, int peer)
{
    await_launcher();
    if (peer == FAILURE_NO_PEER)
        peer = recorded_peer;
    const char *status_text = ucs_status_string(status == UCS_OK ? recorded_status : status);
    const char *cause = *log_line ? log_line : status_text;
    if (peer == FAILURE_NO_PEER)
        error_fatal("cannot %s: UCX reports: %s%s", action, cause, shortage_advice(status_text));
    error_fatal("cannot %s with rank %d on host %s: UCX reports: %s", action, peer,
                directory_lookup(peer)->host_name, cause);
}
