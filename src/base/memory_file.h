/*
 * A file in memory, which other processes open through /proc. It has no name for another user to
 * find or for a killed job to leave behind, and it takes nothing from a container's small /dev/shm.
 */
#pragma once

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* A format, for the process that keeps the file open and its descriptor there. */
#define MEMORY_FILE_PATH "/proc/%d/fd/%d"

/* `ulimit -f` applies to it too, and the kernel kills a process that goes past that. */
static inline int64_t memory_file_limit(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    return limit.rlim_cur < INT64_MAX ? (int64_t)limit.rlim_cur : INT64_MAX;
}

/* Returns the descriptor, or -1 with errno set. */
static inline int memory_file_create(const char *name, size_t size)
{
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0 || (fchmod(file, S_IRUSR | S_IWUSR) == 0 && ftruncate(file, (off_t)size) == 0))
        return file;
    close(file);
    return -1;
}
