#include "io/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"

/* Since Linux 5.14. Older kernels refuse it, and then nothing is written through a mapping. */
#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

/* A system call costs about as much as reading, or mapping, this many bytes that nobody wants. */
#define READ_PER_CALL (4 * KIB)
#define MAPPED_PER_CALL (2 * KIB)
#define CALLS_PER_MAPPING 16

static int class_of(int cause)
{
    switch (cause) {
    case ENOENT:
        return MPI_ERR_NO_SUCH_FILE;
    case EEXIST:
        return MPI_ERR_FILE_EXISTS;
    case EACCES:
    case EPERM:
        return MPI_ERR_ACCESS;
    case EROFS:
        return MPI_ERR_READ_ONLY;
    case ENOSPC:
        return MPI_ERR_NO_SPACE;
    case EDQUOT:
        return MPI_ERR_QUOTA;
    case EBUSY:
    case ETXTBSY:
        return MPI_ERR_FILE_IN_USE;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR:
        return MPI_ERR_BAD_FILE;
    default:
        return MPI_ERR_IO;
    }
}

/* The name is cut short so that the cause always fits the message. */
static int failure(const char *verb, const char *name, int cause)
{
    return error_set(class_of(cause), "cannot %s \"%.256s\": %s", verb, name, strerror(cause));
}

static int outcome(int result, const char *verb, const char *name)
{
    return result < 0 ? failure(verb, name, errno) : MPI_SUCCESS;
}

/* These also reserve a mapped page's space for good when it is first written. */
static bool is_on_local_file_system(int fd)
{
    struct statfs system;
    return fstatfs(fd, &system) == 0 &&
           (system.f_type == EXT4_SUPER_MAGIC || system.f_type == XFS_SUPER_MAGIC ||
            system.f_type == TMPFS_MAGIC || system.f_type == OVERLAYFS_SUPER_MAGIC);
}

static int open_file(const char *name, int flags, mode_t permissions)
{
    return (int)TEMP_FAILURE_RETRY(open(name, flags | O_CLOEXEC | O_NOCTTY, permissions));
}

int disk_open(struct disk *disk, int flags, mode_t permissions)
{
    /* A mapping needs the right to read. */
    bool only_writes = (flags & O_ACCMODE) == O_WRONLY;
    disk->fd = only_writes ? open_file(disk->name, (flags & ~O_ACCMODE) | O_RDWR, permissions) : -1;
    if (disk->fd < 0)
        disk->fd = open_file(disk->name, flags, permissions);
    struct stat facts;
    if (disk->fd < 0 || fstat(disk->fd, &facts) < 0)
        return failure("open", disk->name, errno);
    if (S_ISDIR(facts.st_mode))
        return failure("open", disk->name, EISDIR);
    disk->is_regular = S_ISREG(facts.st_mode);
    disk->is_local = disk->is_regular && is_on_local_file_system(disk->fd);
    return MPI_SUCCESS;
}

int disk_close(struct disk *disk)
{
    int fd = disk->fd;
    disk->fd = -1;
    return fd < 0 ? MPI_SUCCESS : outcome(close(fd), "finish writing", disk->name);
}

void disk_release(struct disk *disk)
{
    if (disk->fd >= 0)
        close(disk->fd);
    free(disk->name);
}

int disk_delete(const char *name)
{
    return outcome(unlink(name), "delete", name);
}

int disk_size(const struct disk *disk, int64_t *size)
{
    off_t end = lseek(disk->fd, 0, SEEK_END);
    if (end < 0)
        return failure("find the size of", disk->name, errno);
    *size = end;
    return MPI_SUCCESS;
}

int disk_resize(const struct disk *disk, int64_t size)
{
    return outcome((int)TEMP_FAILURE_RETRY(ftruncate(disk->fd, size)), "resize", disk->name);
}

int disk_preallocate(const struct disk *disk, int64_t size)
{
    int cause = size ? EINTR : 0;
    while (cause == EINTR)
        cause = posix_fallocate(disk->fd, 0, size);
    return cause ? failure("allocate space for", disk->name, cause) : MPI_SUCCESS;
}

static int set_lock(const struct disk *disk, int command, short type, struct range range)
{
    struct flock lock = {.l_type = type, .l_start = range.first, .l_len = range_size(range)};
    return (int)TEMP_FAILURE_RETRY(fcntl(disk->fd, command, &lock));
}

int disk_lock(const struct disk *disk, struct range range, bool exclusive)
{
    return outcome(set_lock(disk, F_OFD_SETLKW, exclusive ? F_WRLCK : F_RDLCK, range),
                   "lock, for atomic mode,", disk->name);
}

void disk_unlock(const struct disk *disk, struct range range)
{
    set_lock(disk, F_OFD_SETLK, F_UNLCK, range);
}

int disk_sync(const struct disk *disk)
{
    if (!disk->is_regular)
        return MPI_SUCCESS;
    int error = outcome((int)TEMP_FAILURE_RETRY(fsync(disk->fd)), "flush", disk->name);
    /* NFS drops what it has cached when it takes a lock. No access reaches this byte. */
    struct range unused = {DISK_MAX_OFFSET, DISK_MAX_OFFSET + 1};
    if (!disk->is_local && set_lock(disk, F_OFD_SETLK, F_RDLCK, unused) == 0)
        disk_unlock(disk, unused);
    return error;
}

int disk_read(const struct disk *disk, int64_t offset, int64_t size, char *data, int64_t *got)
{
    for (*got = 0; *got < size;) {
        ssize_t step = TEMP_FAILURE_RETRY(pread(disk->fd, data + *got, size - *got, offset + *got));
        if (step <= 0)
            return outcome((int)step, "read", disk->name);
        *got += step;
    }
    return MPI_SUCCESS;
}

int disk_write(const struct disk *disk, int64_t offset, int64_t size, const char *data)
{
    for (int64_t done = 0; done < size;) {
        ssize_t step =
            TEMP_FAILURE_RETRY(pwrite(disk->fd, data + done, size - done, offset + done));
        if (step <= 0) {
            int cause = step ? errno : ENOSPC;
            return error_set(class_of(cause), "cannot write \"%.256s\" at byte %" PRId64 ": %s",
                             disk->name, offset + done, strerror(cause));
        }
        done += step;
    }
    return MPI_SUCCESS;
}

/* One system call a run. A read stops at the end of the file. */
static int move_runs(const struct disk *disk, const struct combs *combs, char *packed, bool writes,
                     int64_t *moved)
{
    *moved = 0;
    for (size_t i = 0; i < combs->count; i++) {
        const struct comb *comb = &combs->items[i];
        for (int64_t run = 0; run < comb->count; run++) {
            int64_t offset = comb->offset + run * comb->stride;
            int64_t step = comb->size;
            int error = writes ? disk_write(disk, offset, comb->size, packed + *moved)
                               : disk_read(disk, offset, comb->size, packed + *moved, &step);
            *moved += step;
            if (error || step < comb->size)
                return error;
        }
    }
    return MPI_SUCCESS;
}

int disk_gather(const struct disk *disk, const struct combs *combs, char *packed, int64_t *got)
{
    struct range bounds = combs_bounds(combs);
    int64_t span = range_size(bounds);
    if (span > (combs_runs(combs) - 1) * READ_PER_CALL || span > 2 * DISK_WINDOW)
        return move_runs(disk, combs, packed, false, got);
    char *image = memory_alloc(span, 1);
    int error = disk_read(disk, bounds.first, span, image, &span);
    *got = combs_size_below(combs, bounds.first + span);
    combs_sweep(combs, image, bounds.first, *got, packed, SWEEP_PACK);
    free(image);
    return error;
}

/*
 * Reading a window and writing it back would undo what others store in the gaps meanwhile, so this
 * stores straight into the page cache. False if it cannot; plain writes will then say why.
 */
static bool scatter_mapped(const struct disk *disk, const struct combs *combs, struct range bounds,
                           int64_t size, char *packed)
{
    /* The last byte lengthens the file. Unlike ftruncate(), that cannot shorten it in a race. */
    if (combs_size_below(combs, bounds.end - 1) != size - 1 ||
        pwrite(disk->fd, packed + size - 1, 1, bounds.end - 1) != 1)
        return false;
    bounds.first -= bounds.first % sysconf(_SC_PAGESIZE);
    char *image = mmap(NULL, range_size(bounds), PROT_WRITE, MAP_SHARED, disk->fd, bounds.first);
    if (image == MAP_FAILED)
        return false;
    /* On a full disk this fails, where a store would raise SIGBUS. */
    bool has_space = madvise(image, range_size(bounds), MADV_POPULATE_WRITE) == 0;
    if (has_space)
        combs_sweep(combs, image, bounds.first, size, packed, SWEEP_UNPACK);
    munmap(image, range_size(bounds));
    return has_space;
}

int disk_scatter(const struct disk *disk, const struct combs *combs, int64_t size, char *packed)
{
    struct range bounds = combs_bounds(combs);
    bool is_fine = range_size(bounds) <= (combs_runs(combs) - CALLS_PER_MAPPING) * MAPPED_PER_CALL;
    if (disk->is_local && is_fine && scatter_mapped(disk, combs, bounds, size, packed))
        return MPI_SUCCESS;
    return move_runs(disk, combs, packed, true, &size);
}
