#include "mpirun/guard.h"

#include "boot/shortage.h"
#include "mpirun/util.h"

#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_ignored(int signal_number)
{
    struct sigaction action;
    return sigaction(signal_number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

sigset_t guard_block_signals(void)
{
    const int answered[] = {SIGCHLD, SIGINT,  SIGQUIT, SIGTERM,
                            SIGUSR1, SIGUSR2, SIGPIPE, GUARD_LOST_SIGNAL};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(answered); i++)
        sigaddset(&signals, answered[i]);
    if (!is_ignored(SIGHUP)) /* as under nohup */
        sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the kernel would discard the ranks' statuses */
    return signals;
}

/* A shell abandons a script on Ctrl-C only if the running command died of it. */
static void die_of_interrupt(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    signal(SIGINT, SIG_DFL);
    raise(SIGINT);
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL);
}

[[noreturn]] static void stand_guard(pid_t supervisor, const sigset_t *signals)
{
    bool interrupted = false;
    int status;
    while (waitpid(supervisor, &status, WNOHANG) != supervisor) {
        int received = sigwaitinfo(signals, NULL);
        if (received > 0 && received != SIGCHLD)
            kill(supervisor, received);
        interrupted |= received == SIGINT;
    }
    if (WIFSIGNALED(status))
        die(STATUS_SIGNALLED + WTERMSIG(status), "the job's supervisor was killed by signal %d",
            WTERMSIG(status));
    if (interrupted && WEXITSTATUS(status) == STATUS_SIGNALLED + SIGINT)
        die_of_interrupt();
    _exit(WEXITSTATUS(status));
}

void guard_fork(void)
{
    const char *shortage = shortage_probe_room();
    if (*shortage)
        die(STATUS_LAUNCH_FAILED, "cannot start the job%s", shortage);
    sigset_t signals = guard_block_signals();
    pid_t guard = getpid(), supervisor = must(fork(), "start the job's supervisor");
    if (supervisor > 0)
        stand_guard(supervisor, &signals);
    prctl(PR_SET_PDEATHSIG, GUARD_LOST_SIGNAL);
    if (getppid() != guard)
        _exit(STATUS_LAUNCH_FAILED);
    prctl(PR_SET_NAME, "mpi-lite-job"); /* out of the way of `killall -9 mpirun` */
}
