/*
 * Open files, and the collective calls that change them. Each of those takes the `error` that this
 * rank's arguments gave, if any, so that the other ranks fail too and do not wait for it.
 */
#pragma once

#include "io/disk.h"
#include "io/hints.h"
#include "io/pointer.h"
#include "io/view.h"
#include "progress/request.h"

struct file {
    struct comm *comm; /* a private duplicate, with the file's handle and error handler */
    struct disk disk;
    int amode;
    bool is_atomic;
    struct hints hints;
    struct view view;
    bool any_view_is_fragmented; /* of all the ranks'; if not, none need plan a collective access */
    int64_t position;            /* the individual pointer, in etypes */
    struct shared_pointer shared;
    char *path_to_delete;  /* on closing; absolute, since the program may change its directory */
    int operations;        /* collective accesses that are under way */
    struct request *split; /* a split collective that has begun */
    const char *split_name;
};

COMM_COMES_FIRST(struct file);

static inline bool file_is_writable(const struct file *file)
{
    return !(file->amode & MPI_MODE_RDONLY);
}

int file_open(struct comm *comm, int error, const char *name, int amode, const struct info *hints,
              struct file **opened);

/* If the first succeeds, the second follows; and whatever the outcome of that, the third. */
int file_agree_to_close(struct file *file, int error);
int file_close(struct file *file);
void file_destroy(struct file *file);

int file_sync(struct file *file);
int file_set_size(struct file *file, int error, int64_t size, bool only_allocates);
int file_set_atomicity(struct file *file, bool is_atomic);

/* Takes over `view` unless `error` is set. Its displacement may be MPI_DISPLACEMENT_CURRENT. */
int file_set_view(struct file *file, int error, struct view *view);

/* Not collective: moves `*position` as MPI_File_seek would. */
int file_seek(const struct file *file, int64_t offset, int whence, int64_t *position);
int file_seek_shared(struct file *file, int error, int64_t offset, int whence);
