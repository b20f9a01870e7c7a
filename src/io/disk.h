/*
 * The only code that makes system calls on a user's file. Every error names the file. A write never
 * touches a byte that it was not given, so writers need no locks to keep out of each other's way.
 */
#pragma once

#include <sys/types.h>

#include "datatype/comb.h"

/* Far beyond any file, yet the sum of two such offsets still fits. */
#define DISK_MAX_OFFSET (INT64_MAX / 2)

/* Strided access goes through the file this many bytes at a time, to stay in cache. */
#define DISK_WINDOW (1L << 20)

struct disk {
    int fd; /* negative unless open */
    char *name;
    bool is_regular;
    bool is_local; /* one kernel's page cache serves all who have it open */
};

/* `flags` are those of open(2). */
int disk_open(struct disk *disk, int flags, mode_t permissions);
int disk_close(struct disk *disk);
int disk_delete(const char *name);

/* Frees the name, and closes the file with no report if it is still open. */
void disk_release(struct disk *disk);

int disk_size(const struct disk *disk, int64_t *size);
int disk_resize(const struct disk *disk, int64_t size);
int disk_preallocate(const struct disk *disk, int64_t size);

/* Sends our writes to storage, and makes later reads see those that others have sent. */
int disk_sync(const struct disk *disk);

/* Waits for other holders, who need no rank's help to finish. */
int disk_lock(const struct disk *disk, struct range range, bool exclusive);
void disk_unlock(const struct disk *disk, struct range range);

/* A read falls short only at the end of the file, and a write never. */
int disk_read(const struct disk *disk, int64_t offset, int64_t size, char *data, int64_t *got);
int disk_write(const struct disk *disk, int64_t offset, int64_t size, const char *data);

/* Likewise for the packed bytes of combs that lie within about one window. */
int disk_gather(const struct disk *disk, const struct combs *combs, char *packed, int64_t *got);
int disk_scatter(const struct disk *disk, const struct combs *combs, int64_t size, char *packed);
