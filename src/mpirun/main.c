/* mpirun: starts the ranks of a job and sees them to their end. */
#include "mpirun/server.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

static void start_rank(int rank, char **command, const sigset_t *blocked)
{
    struct strings variables = {0};
    server_add_variables(rank, &variables);
    if (fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigprocmask(SIG_UNBLOCK, blocked, NULL);
        for (size_t i = 0; i < variables.count; i++)
            putenv(variables.items[i]);
        if (rank > 0)
            dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        execvp(command[0], command);
        die(status_of_exec_error(errno), "cannot run %s: %s", command[0], strerror(errno));
    }
    strings_free(&variables);
}

int main(int argc, char **argv)
{
    int size;
    if (argc < 4 || !starts_with(argv[1], "-n") || !parse_number(argv[2], 1, 1024, &size))
        die(STATUS_USAGE, "usage: mpirun -n RANKS PROGRAM [ARGUMENT...]");
    setenv("UCX_MEM_EVENTS", "no", false);
    setenv("UCX_MODULES", "none", false);
    setenv("UCX_HANDLE_ERRORS", "none", false);
    setenv("UCX_DEBUG_SIGNO", "0", false);
    setenv("UCX_VFS_ENABLE", "n", false);

    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    struct pollfd sources[] = {{signalfd(-1, &child, SFD_NONBLOCK | SFD_CLOEXEC), POLLIN, 0},
                               {server_start(size, allocate(size, sizeof(int))), POLLIN, 0}};
    for (int rank = 0; rank < size; rank++)
        start_rank(rank, argv + 3, &child);
    for (int running = size, status; running > 0;) {
        poll(sources, COUNT_OF(sources), -1);
        for (struct signalfd_siginfo info; read(sources[0].fd, &info, sizeof info) > 0;)
            continue;
        for (struct server_event event; server_next_event(&event);) {
            if (event.kind == RANK_ABORTED) {
                fprintf(stderr, "%s\n", event.message);
                return event.status;
            }
        }
        for (; waitpid(-1, &status, WNOHANG) > 0; running--) {
            if (WIFSIGNALED(status))
                die(STATUS_SIGNALLED + WTERMSIG(status), "a rank was killed by signal %d",
                    WTERMSIG(status));
            if (WEXITSTATUS(status))
                die(WEXITSTATUS(status), "a rank exited with status %d", WEXITSTATUS(status));
        }
    }
    return 0;
}
