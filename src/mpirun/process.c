#include "mpirun/process.h"

#include "mpirun/util.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* In ascending order. */
static int *passed_files;
static size_t passed_count;

/* The next entry of a /proc folder whose name is a number. */
static bool next_number(DIR *folder, int *number)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (parse_number(entry->d_name, 0, INT_MAX, number))
            return true;
    return false;
}

void process_pass_file(int fd)
{
    passed_files = resize(passed_files, passed_count + 1, sizeof *passed_files);
    size_t i = passed_count++;
    for (; i > 0 && passed_files[i - 1] > fd; i--)
        passed_files[i] = passed_files[i - 1];
    passed_files[i] = fd;
}

void process_note_inherited_files(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            must(open("/dev/null", O_RDWR), "open /dev/null");
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        die(STATUS_LAUNCH_FAILED, "cannot read /proc/self/fd; is /proc mounted?");
    for (int fd; next_number(folder, &fd);)
        if (fd != dirfd(folder))
            process_pass_file(fd);
    closedir(folder);
}

void process_reserve_files(int count, int ranks)
{
    struct rlimit limit;
    rlim_t needed = passed_count + count;
    must(getrlimit(RLIMIT_NOFILE, &limit), "read the limit on open files");
    if (limit.rlim_max < needed)
        die(STATUS_LAUNCH_FAILED, "%d ranks need %lu open files, but `ulimit -Hn` allows %lu",
            ranks, (unsigned long)needed, (unsigned long)limit.rlim_max);
    limit.rlim_cur = MAX(limit.rlim_cur, needed);
    must(setrlimit(RLIMIT_NOFILE, &limit), "raise the limit on open files");
}

struct start {
    const struct process *process;
    pid_t parent;
    int error;
};

/* PMIx leaves the connections that it accepts open across exec. */
static void close_own_files(void)
{
    for (size_t i = 0; i < passed_count; i++) {
        unsigned next = i + 1 < passed_count ? (unsigned)passed_files[i + 1] : UINT_MAX;
        if (passed_files[i] + 1U < next)
            close_range(passed_files[i] + 1, next - 1, 0);
    }
}

/* The child never returns from its frames, so a sanitizer's marks on their stack would go stale. */
#define ON_BORROWED_STACK __attribute__((no_sanitize_address))

ON_BORROWED_STACK static bool prepare(const struct process *process)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (dup2(process->streams[fd], fd) < 0)
            return false;
    close_own_files();
    if (process->ignores_interrupt)
        signal(SIGINT, SIG_IGN);
    sigset_t blocked;
    sigemptyset(&blocked);
    if (process->blocks_interrupt)
        sigaddset(&blocked, SIGINT);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    return !process->directory || chdir(process->directory) == 0;
}

/* Runs in mpirun's memory until the exec, so it may make system calls and nothing else. */
ON_BORROWED_STACK static int become(void *argument)
{
    struct start *start = argument;
    const struct process *process = start->process;
    prctl(PR_SET_PDEATHSIG, process->orphan_signal);
    if (getppid() == start->parent && prepare(process))
        execve(process->path, process->arguments, process->environment);
    start->error = errno;
    return STATUS_CANNOT_RUN;
}

/* This is posix_spawn with one addition, the signal on the parent's death. */
pid_t process_start(const struct process *process)
{
    static alignas(max_align_t) char stack[64 * 1024];
    struct start start = {.process = process, .parent = getpid()};
    pid_t pid = clone(become, stack + sizeof stack, CLONE_VM | CLONE_VFORK | SIGCHLD, &start);
    if (pid < 0 || !start.error)
        return pid;
    waitpid(pid, NULL, 0);
    errno = start.error;
    return -1;
}

long process_count_memory_kills(void)
{
    static const char label[] = "oom_kill ";
    long count = 0;
    FILE *statistics = fopen("/proc/vmstat", "re");
    for (char line[128]; statistics && fgets(line, sizeof line, statistics);)
        if (starts_with(line, label))
            count = strtol(line + strlen(label), NULL, 10);
    if (statistics)
        fclose(statistics);
    return count;
}

static bool is_child(idtype_t which, pid_t pid)
{
    siginfo_t ignored;
    return waitid(which, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Each round's orphans become mpirun's children for the next. A child's id cannot be reused until
 * it is reaped here, so no stranger is ever hit. */
void process_kill_descendants(void)
{
    for (bool killed = true; killed && is_child(P_ALL, 0);) {
        killed = false;
        DIR *folder = opendir("/proc");
        for (int pid; next_number(folder, &pid);)
            if (is_child(P_PID, pid) && kill(pid, SIGKILL) == 0)
                killed = true;
        if (folder)
            closedir(folder);
        for (int flags = killed ? 0 : WNOHANG; waitpid(-1, NULL, flags) > 0;)
            flags = WNOHANG;
    }
}

bool process_start_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    errno = pthread_create(&thread, NULL, work, argument);
    return errno == 0 && pthread_detach(thread) == 0;
}
