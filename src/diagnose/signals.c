/* The heap may be what is broken, so a program of its own turns the addresses into a report. */
#include "diagnose/signals.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <setjmp.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include "base/clock.h"
#include "base/once.h"
#include "base/whereabouts.h"
#include "boot/job.h"
#include "net/net.h"

#define HELPER "mpi-lite/backtrace" /* from the library's folder */
#define MAX_FRAMES 64

static pid_t rank_process, rank_thread;

struct trace {
    bool has_begun; /* past the handler's own frames */
    int count;
    uintptr_t addresses[MAX_FRAMES];
};

static thread_local sigjmp_buf *volatile unwinding;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
    struct trace *trace = argument;
    int was_interrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    trace->has_begun |= was_interrupted;
    if (trace->has_begun && address)
        trace->addresses[trace->count++] = address - !was_interrupted;
    return trace->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* On a stack that has been overwritten the unwinder crashes too, and we keep what it found. */
static void take_trace(struct trace *trace)
{
    *trace = (struct trace){0};
    sigjmp_buf escape;
    unwinding = &escape;
    if (sigsetjmp(escape, true) == 0)
        _Unwind_Backtrace(add_frame, trace);
    unwinding = NULL;
}

/* backtrace/main.c explains the arguments. */
static void run_helper(int signal_number, const void *fault, const struct trace *trace)
{
    char facts[256] = "";
    APPEND(facts, "%d %d %lx %lx", site_rank, signal_number, (uintptr_t)fault,
           (uintptr_t)site_now.caller);
    char frames[MAX_FRAMES * sizeof "ffffffffffffffff"] = "";
    for (int i = 0; i < trace->count; i++)
        APPEND(frames, "%lx ", trace->addresses[i]);

    Dl_info library;
    char path[PATH_MAX + sizeof HELPER];
    if (!dladdr(&rank_process, &library) || !realpath(library.dli_fname, path))
        return;
    memcpy(strrchr(path, '/') + 1, HELPER, sizeof HELPER);
    char *arguments[] = {path, facts, (char *)site_call(site_now), frames, NULL};
    pid_t helper = 0;
    if (posix_spawn(&helper, path, NULL, NULL, arguments, environ) == 0)
        while (waitpid(helper, NULL, 0) < 0 && errno == EINTR)
            continue;
}

static void die_of(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void on_crash(int signal_number, siginfo_t *info, void *)
{
    static thread_local volatile bool has_crashed;
    if (unwinding)
        siglongjmp(*unwinding, 1);
    if (!has_crashed && getpid() == rank_process) {
        has_crashed = true;
        /* Not safe in a handler, but the process is lost anyway, and the last words often say why.
         */
        fflush_unlocked(stdout);
        struct trace trace;
        take_trace(&trace);
        if (signal_number == SIGABRT)
            net_delay_own_abort(trace.addresses, trace.count);
        if (once_await_last_word())
            run_helper(signal_number, info->si_code > 0 ? info->si_addr : (void *)-1, &trace);
    }
    die_of(signal_number);
}

/* A runtime and the rank's own mpirun may both pass on one question. */
static bool is_new_question(void)
{
    static int64_t quiet_until;
    int64_t now = clock_nanoseconds();
    if (now < quiet_until)
        return false;
    quiet_until = now + 2 * SECOND;
    return true;
}

static void on_question(int signal_number, siginfo_t *info, void *)
{
    int saved_errno = errno;
    /* The kernel raises SIGURG for a socket's urgent data too. */
    if (getpid() == rank_process && (signal_number == SIGINT || info->si_code <= 0)) {
        /* The signal may have come to a thread of UCX's or PMIx's. */
        if (gettid() != rank_thread && tgkill(rank_process, rank_thread, signal_number) == 0)
            return;
        if (is_new_question()) {
            struct trace trace;
            take_trace(&trace);
            run_helper(signal_number, NULL, &trace);
        }
    }
    errno = saved_errno;
    if (signal_number == SIGINT)
        die_of(signal_number);
}

static void handle_if_free(int signal_number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action = (struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags};
    if (handler == on_question) {
        sigaddset(&action.sa_mask, SIGINT);
        sigaddset(&action.sa_mask, WHEREABOUTS_SIGNAL);
    }
    sigaction(signal_number, &action, NULL);
}

/* After net/signals.c has taken the signals from UCX. */
__attribute__((constructor)) static void install_handlers(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char spare_stack[128 * KIB]; /* for when the main thread's has overflowed */
    rank_process = getpid();
    rank_thread = gettid();
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        handle_if_free(crashes[i], on_crash, SA_ONSTACK | SA_NODEFER);
    handle_if_free(WHEREABOUTS_SIGNAL, on_question, SA_RESTART);
}

void signals_join_job(void)
{
    rank_process = getpid();
    rank_thread = gettid();
    handle_if_free(SIGINT, on_question, 0);
    const char *path = getenv(WHEREABOUTS_VARIABLE);
    int file = path && job.size > 1 ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    if (pwrite(file, &rank_process, sizeof rank_process, whereabouts_place(site_rank)) < 0)
        errno = 0; /* mpirun then asks the process that it started */
    close(file);
}
