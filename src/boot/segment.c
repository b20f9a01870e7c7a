#include "boot/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "base/memory_file.h"

/* The kernel would answer these with a signal: the first at once, the second at a later store. */
static int check_room(size_t size)
{
    if (size > (size_t)memory_file_limit())
        return EFBIG;
    struct sysinfo memory;
    if (sysinfo(&memory) == 0 && size / memory.mem_unit > memory.totalram + memory.totalswap)
        return ENOMEM;
    return 0;
}

int segment_offer(size_t size, struct segment_name *name)
{
    int failure = check_room(size);
    if (failure)
        return failure;
    int file = memory_file_create("mpi-lite-segment", size);
    if (file < 0)
        return errno;
    *name = (struct segment_name){getpid(), file};
    return 0;
}

void segment_withdraw(struct segment_name name)
{
    close(name.file);
}

int segment_map(struct segment_name name, size_t size, struct segment *segment)
{
    char path[64];
    snprintf(path, sizeof path, MEMORY_FILE_PATH, name.process, name.file);
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return errno;
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    int failure = start == MAP_FAILED ? errno : 0;
    close(file);
    if (!failure)
        *segment = (struct segment){start, size};
    return failure;
}

void segment_unmap(struct segment segment)
{
    if (segment.start)
        munmap(segment.start, segment.size);
}
