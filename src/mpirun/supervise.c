#include "mpirun/supervise.h"

#include "mpirun/answers.h"
#include "mpirun/guard.h"
#include "mpirun/leftovers.h"
#include "mpirun/recording.h"
#include "mpirun/server.h"
#include "mpirun/verdict.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NEVER INT64_MAX

enum {
    LAST_WORDS_MS = 150,    /* after a failure, for rank 0 to print its usage message, say */
    RANK_EXIT_MS = 1000,    /* from SIGTERM to SIGKILL */
    RUNTIME_EXIT_MS = 5000, /* the same for a runtime, which has other hosts to clear */
    DESERTION_MS = 1000,    /* for the others to follow a rank that skipped MPI_Finalize */
    SHARED_FATE_MS = 50,    /* Slurm signals a rank a moment before it signals the rank's mpirun */
    ANSWER_POLL_MS = 30,    /* no event tells that a rank has said where it is */
    STRAGGLER_MS = 500,     /* for output from processes that outlive their rank */
};

enum {
    SIGNALS,
    SERVER,
    OUTPUT,
    SOURCE_COUNT
};

static struct {
    struct pollfd sources[SOURCE_COUNT];
    time_t started_at;
    long earlier_memory_kills;
    double timeout;
    int64_t timeout_at;

    bool must_end; /* the children cannot be left to finish */
    bool ending;   /* mpirun has signalled them, so their deaths say nothing new */

    const struct child *absentee; /* exited with 0 before MPI_Init */
    const struct child *deserter; /* exited with 0 between MPI_Init and MPI_Finalize */
    int64_t deserted_at;
} job;

static void fail(int status, char *cause)
{
    verdict_record(status, cause);
    job.must_end = true;
}

static void interrupt(int status, char *cause)
{
    fail(status, cause);
    verdict.is_interrupted = true;
}

static bool is_running_freely(const struct child *child)
{
    return child_is_running(child) && child->stage != ABORTED;
}

static bool is_to_be_ended(const struct child *child)
{
    return child_is_running(child) && (child->kind != CHILD_DEBUGGER || verdict.is_interrupted);
}

static void on_signal(int number)
{
    if (number == SIGCHLD || number == SIGPIPE ||
        (number == SIGINT && children_any(child_is_debugging)))
        return;
    if (number == SIGINT && !verdict.has_failed)
        answers_request();
    if (number == SIGUSR1 || number == SIGUSR2)
        children_signal(child_is_running, number);
    else if (children_are(CHILD_REMOTE_RANK)) /* srun reports the highest status: take the lowest */
        interrupt(1, NULL);
    else if (number == GUARD_LOST_SIGNAL)
        interrupt(STATUS_SIGNALLED + SIGKILL, NULL);
    else
        interrupt(STATUS_SIGNALLED + number,
                  SAY("the job was stopped by signal %d (%s)", number, strsignal(number)));
}

/* An exit status has eight bits, and MPI_Abort(comm, 256) must not look like success. */
static int status_of_abort(int code)
{
    return code != 0 && (code & 0xFF) == 0 ? EXIT_FAILURE : code & 0xFF;
}

static void read_server_events(void)
{
    for (struct server_event event; job.sources[SERVER].fd >= 0 && server_next_event(&event);) {
        struct child *child = &children.items[event.rank];
        if (event.kind == RANK_ABORTED) {
            child->stage = ABORTED;
            fail(status_of_abort(event.status), event.message);
        } else {
            child->stage = event.kind == RANK_JOINED ? JOINED : FINALIZED;
        }
    }
}

static void on_kill(const struct child *child, int status)
{
    /* A death can break a peer's transfer, and that peer's error can be the first to arrive. */
    if (verdict.has_failed && verdict.status == STATUS_MPI_ERROR && !job.ending &&
        !verdict.is_interrupted && child->stage != ABORTED) {
        free(verdict.cause);
        verdict.has_failed = false;
    }
    int number = WTERMSIG(status);
    const char *remark = WCOREDUMP(status) ? " and dumped core" : "";
    if (number == SIGKILL && !verdict.has_failed &&
        process_count_memory_kills() > job.earlier_memory_kills)
        remark = ", probably because the host or the container ran out of memory";
    fail(STATUS_SIGNALLED + number,
         SAY("%s was killed by signal %d (%s)%s", child->name, number, strsignal(number), remark));
}

static bool is_how_runtimes_kill(int status)
{
    return WIFSIGNALED(status) && (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL);
}

static void on_exit_of(const struct child *child, int status)
{
    bool was_ended = job.ending || verdict.is_interrupted || child->stage == ABORTED;
    recording_note_exit(child->number, WIFSIGNALED(status) && !was_ended ? WTERMSIG(status) : 0);
    if (WIFSIGNALED(status)) {
        on_kill(child, status);
    } else if (WEXITSTATUS(status) != 0) {
        bool warned = WEXITSTATUS(status) == STATUS_WARNED && child->stage == FINALIZED;
        verdict_record(WEXITSTATUS(status),
                       SAY("%s exited with status %d%s", child->name, WEXITSTATUS(status),
                           warned ? ", which is --strict's for a warning" : ""));
        /* After MPI_Finalize nobody waits for it, and the others may be saving their results. */
        job.must_end |= child->stage != FINALIZED;
    } else if (child->stage == OUTSIDE_MPI && !job.absentee) {
        job.absentee = child;
    } else if (child->stage == JOINED && !job.deserter) {
        job.deserter = child;
        job.deserted_at = now_ms();
    }
}

static void read_signals(void)
{
    for (struct signalfd_siginfo info; read(job.sources[SIGNALS].fd, &info, sizeof info) > 0;)
        on_signal((int)info.ssi_signo);
}

static void reap_children(void)
{
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        /* Whatever led to this exit, a Ctrl-C or the rank's own MPI_Finalize, is queued by now. */
        read_signals();
        read_server_events();
        struct child *child = children_find(pid);
        if (!child)
            continue;
        child->pid = 0;
        if (child->kind == CHILD_REMOTE_RANK && is_how_runtimes_kill(status)) {
            usleep(SHARED_FATE_MS * 1000);
            read_signals();
        }
        on_exit_of(child, status);
    }
}

static void on_output_end(void)
{
    job.sources[OUTPUT].fd = -1;
    int error = output_error();
    if (error == EPIPE) /* as after `| head`: the reader has seen enough */
        interrupt(STATUS_SIGNALLED + SIGPIPE, NULL);
    else if (error)
        interrupt(STATUS_LAUNCH_FAILED, SAY("cannot write the output: %s", strerror(error)));
}

static int64_t desertion_deadline(void)
{
    return job.deserter && !job.must_end && children_any(child_is_inside_mpi)
               ? job.deserted_at + DESERTION_MS
               : NEVER;
}

static void check_for_waits_in_vain(void)
{
    if (job.absentee && !job.must_end && children_any(child_is_inside_mpi))
        fail(STATUS_MPI_ERROR, SAY("%s exited without calling MPI_Init, where the others wait for "
                                   "it",
                                   job.absentee->name));
    if (now_ms() >= desertion_deadline())
        fail(STATUS_MPI_ERROR, SAY("%s exited without calling MPI_Finalize, so the others would "
                                   "wait for it for ever",
                                   job.deserter->name));
    if (now_ms() >= job.timeout_at) {
        job.timeout_at = NEVER;
        if (!verdict.has_failed)
            answers_request();
        if (!children_are(CHILD_REMOTE_RANK)) /* the mpirun that the user started ends the job */
            interrupt(STATUS_TIMED_OUT, SAY("the job reached its time limit of %g s", job.timeout));
    }
}

static void handle_events(int64_t deadline)
{
    deadline = MIN(deadline, MIN(job.timeout_at, desertion_deadline()));
    int64_t wait_ms = deadline - now_ms();
    poll(job.sources, SOURCE_COUNT, (int)MAX(0, MIN(wait_ms, INT_MAX)));
    if (job.sources[SERVER].revents)
        read_server_events();
    if (job.sources[SIGNALS].revents) {
        read_signals();
        reap_children();
    }
    if (job.sources[OUTPUT].revents)
        on_output_end();
    check_for_waits_in_vain();
}

static void wait_while(bool (*is_so)(void), int64_t longest_ms)
{
    int64_t deadline = longest_ms == NEVER ? NEVER : now_ms() + longest_ms;
    while (is_so() && now_ms() < deadline)
        handle_events(deadline);
}

/* For a die() in mid-job. A runtime has other hosts to clear, and gets SIGTERM once we are gone. */
static void leave_no_rank_behind(void)
{
    if (gettid() == getpid() && children_any(child_is_running) && !children_are(CHILD_RUNTIME))
        process_kill_descendants();
}

void supervise_begin(int child_count, double timeout, const struct output_style *style)
{
    sigset_t signals = guard_block_signals();
    int signal_fd = must(signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC), "watch for signals");
    job.sources[SIGNALS] = (struct pollfd){.fd = signal_fd, .events = POLLIN};
    job.sources[SERVER] = (struct pollfd){.fd = -1, .events = POLLIN};
    job.sources[OUTPUT] = (struct pollfd){.fd = output_prepare(style), .events = POLLIN};
    children_reserve(child_count);
    job.started_at = time(NULL);
    job.earlier_memory_kills = process_count_memory_kills();
    job.timeout = timeout;
    job.timeout_at = timeout > 0 ? now_ms() + (int64_t)(timeout * 1000) : NEVER;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    atexit(leave_no_rank_behind);
}

void supervise_watch_server(int event_fd)
{
    job.sources[SERVER].fd = event_fd;
}

bool supervise_start(enum child_kind kind, const char *name, int rank, struct process *process)
{
    process->orphan_signal = kind == CHILD_RUNTIME ? SIGTERM : SIGKILL;
    process->streams[STDOUT_FILENO] = STDOUT_FILENO;
    process->streams[STDERR_FILENO] = STDERR_FILENO;
    if (kind != CHILD_DEBUGGER)
        output_add_rank(rank, process->streams);

    pid_t pid = process_start(process);
    int error = errno;
    if (pid > 0)
        children_add(kind, name, pid);
    else if (error == EAGAIN || error == ENOMEM)
        fail(STATUS_LAUNCH_FAILED, SAY("cannot start %s: %s", name, strerror(error)));
    else /* The program itself was found a moment ago. */
        fail(status_of_exec_error(error),
             SAY("cannot run %s: %s", process->arguments[0],
                 error == ENOENT ? "its interpreter does not exist" : strerror(error)));

    if (kind != CHILD_DEBUGGER) {
        close(process->streams[STDOUT_FILENO]);
        close(process->streams[STDERR_FILENO]);
    }
    handle_events(0);
    return pid > 0 && !verdict.is_interrupted;
}

static bool job_goes_on(void)
{
    return !job.must_end && children_any(child_is_running);
}

static bool ranks_may_have_more_to_say(void)
{
    return children_any(is_running_freely);
}

static bool children_linger(void)
{
    return children_any(is_to_be_ended);
}

static bool user_is_debugging(void)
{
    return !verdict.is_interrupted && children_any(child_is_debugging);
}

static bool output_goes_on(void)
{
    return job.sources[OUTPUT].fd >= 0;
}

static bool output_is_worth_waiting_for(void)
{
    return output_goes_on() && !verdict.is_interrupted;
}

static void end_children(void)
{
    while (answers_are_due())
        handle_events(now_ms() + ANSWER_POLL_MS);
    if (verdict.is_interrupted)
        verdict_file(); /* before a rank on another host reports the loss of its peers */
    wait_while(ranks_may_have_more_to_say, LAST_WORDS_MS);
    job.ending = true;
    children_signal(is_to_be_ended, SIGTERM);
    children_signal(is_to_be_ended, SIGCONT);
    wait_while(children_linger, children_are(CHILD_RUNTIME) ? RUNTIME_EXIT_MS : RANK_EXIT_MS);
    children_signal(is_to_be_ended, SIGKILL);
    if (user_is_debugging()) {
        /* Back to gdb's prompt, with the cause in view and the rank there to be examined. */
        output_print_last(""); /* gdb's terminal may be in mid-line */
        verdict_print();
        children_signal(child_is_debugging, SIGINT);
        wait_while(user_is_debugging, NEVER);
    }
    process_kill_descendants();
    for (int i = 0; i < children.count; i++)
        children.items[i].pid = 0;
    remove_leftover_shared_memory(job.started_at);
}

void supervise_to_the_end(void)
{
    output_start();
    recording_start();
    wait_while(job_goes_on, NEVER);
    if (job.must_end)
        end_children();

    wait_while(output_goes_on, STRAGGLER_MS);
    output_cut_short();
    wait_while(output_is_worth_waiting_for, NEVER);
    wait_while(output_goes_on, STRAGGLER_MS);

    if (output_saw_alarm()) {
        verdict_record(STATUS_LAUNCH_FAILED, SAY("%s lost a host", children.items[0].name));
        process_kill_descendants(); /* it leaves this host's ranks running */
    }
    if (job.deserter)
        verdict_record(0,
                       SAY("warning: %s exited without calling MPI_Finalize", job.deserter->name));
    verdict_deliver();
}
