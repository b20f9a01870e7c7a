/*
 * A file in memory, which other processes open through /proc. It has no name for another user to
 * find or for a killed job to leave behind, and it takes nothing from a container's small /dev/shm.
 */
#pragma once

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A format, for the process that keeps the file open and its descriptor there. */
#define MEMORY_FILE_PATH "/proc/%d/fd/%d"

/* Returns the descriptor, or -1 with errno set. */
static inline int memory_file_create(const char *name, size_t size)
{
    int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0 || (fchmod(file, S_IRUSR | S_IWUSR) == 0 && ftruncate(file, (off_t)size) == 0))
        return file;
    close(file);
    return -1;
}
