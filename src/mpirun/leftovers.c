#include "mpirun/leftovers.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* The kernel grants a write lease only if no other process has the file open or mapped, which
 * tells a dead rank's file from that of another job. */
static bool is_abandoned(int fd, time_t since)
{
    struct stat file;
    return fstat(fd, &file) == 0 && file.st_uid == geteuid() && file.st_ctime >= since &&
           fcntl(fd, F_SETLEASE, F_WRLCK) == 0;
}

void remove_leftover_shared_memory(time_t since)
{
    glob_t files;
    if (glob("/dev/shm/ucx_shm_posix_*", GLOB_NOSORT, NULL, &files) != 0)
        return;
    signal(SIGIO, SIG_IGN); /* sent if someone opens a file during the lease */
    for (size_t i = 0; i < files.gl_pathc; i++) {
        int fd = open(files.gl_pathv[i], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0)
            continue;
        if (is_abandoned(fd, since))
            unlink(files.gl_pathv[i]);
        close(fd);
    }
    globfree(&files);
}
