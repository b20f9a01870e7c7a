#include "io/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdckdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/verdict.h"
#include "construct/construct.h"
#include "progress/wait.h"

static int open_flags(int amode, bool may_create)
{
    int flags = amode & MPI_MODE_RDONLY ? O_RDONLY : amode & MPI_MODE_WRONLY ? O_WRONLY : O_RDWR;
    if (may_create && amode & MPI_MODE_CREATE)
        flags |= O_CREAT | (amode & MPI_MODE_EXCL ? O_EXCL : 0);
    return flags;
}

static char *absolute_path(const char *name)
{
    char *directory = name[0] == '/' ? NULL : getcwd(NULL, 0);
    if (!directory)
        return memory_copy_string(name);
    size_t size = strlen(directory) + strlen(name) + sizeof "/";
    char *path = memory_alloc(size, 1);
    snprintf(path, size, "%s/%s", directory, name);
    free(directory);
    return path;
}

/* Rank 0 goes first and alone may create, so hosts that share no file system get an error. */
static int open_everywhere(struct file *file, int permissions)
{
    bool is_first = file->comm->rank == 0;
    int flags = open_flags(file->amode, is_first);
    int error = is_first ? disk_open(&file->disk, flags, permissions) : MPI_SUCCESS;
    error = verdict_reach(file->comm, error);
    if (error)
        return error;
    if (!is_first)
        error = disk_open(&file->disk, flags, permissions);
    if (!error && file->amode & MPI_MODE_APPEND)
        error = disk_size(&file->disk, &file->position);
    if (is_first)
        shared_pointer_set(&file->shared, file->position);
    return verdict_reach(file->comm, error);
}

static struct file *new_file(struct comm *comm, const char *name, int amode)
{
    struct file *file = memory_alloc(1, sizeof *file);
    *file =
        (struct file){.comm = comm, .disk = {-1, .name = memory_copy_string(name)}, .amode = amode};
    view_create(0, basic_byte, basic_byte, DATAREP_NATIVE, true, &file->view);
    if (amode & MPI_MODE_DELETE_ON_CLOSE && comm->rank == 0)
        file->path_to_delete = absolute_path(name);
    comm->handle = handle_open(HANDLE_FILE, file);
    comm_set_errhandler(comm, comm_no_file->errhandler);
    return file;
}

int file_open(struct comm *comm, int error, const char *name, int amode, const struct info *hints,
              struct file **opened)
{
    struct comm *copy = NULL;
    error = verdict_reach_on(comm, error, "amode", amode);
    if (!error)
        error = construct_duplicate(comm, &copy, NULL);
    if (error)
        return error;
    struct file *file = new_file(copy, name, amode);
    error = shared_pointer_open(&file->shared, copy);
    if (!error)
        error = open_everywhere(file, hints_permissions(hints));
    if (error) {
        file_destroy(file);
        return error;
    }
    file->hints = hints_default(comm->group, file->disk.is_local);
    hints_take(&file->hints, hints, comm->size);
    *opened = file;
    return MPI_SUCCESS;
}

/* The program should have completed its requests, but may have freed them instead. */
static void finish_operations(const struct file *file)
{
    for (struct wait wait = {.peer = PRESENCE_NOBODY}; file->operations;)
        wait_step(&wait);
}

int file_agree_to_close(struct file *file, int error)
{
    finish_operations(file);
    return verdict_reach(file->comm, error);
}

int file_close(struct file *file)
{
    int error = verdict_reach(file->comm, disk_close(&file->disk));
    if (!(file->amode & MPI_MODE_DELETE_ON_CLOSE))
        return error;
    /* What could not be written no longer matters. */
    return verdict_reach(file->comm,
                         file->path_to_delete ? disk_delete(file->path_to_delete) : MPI_SUCCESS);
}

void file_destroy(struct file *file)
{
    disk_release(&file->disk);
    shared_pointer_close(&file->shared);
    view_release(&file->view);
    comm_unpublish(file->comm);
    free(file->path_to_delete);
    free(file);
}

int file_sync(struct file *file)
{
    finish_operations(file);
    return verdict_reach(file->comm, disk_sync(&file->disk));
}

int file_set_size(struct file *file, int error, int64_t size, bool only_allocates)
{
    finish_operations(file);
    error = verdict_reach_on(file->comm, error, "size", size);
    if (error)
        return error;
    if (file->comm->rank == 0)
        error = (only_allocates ? disk_preallocate : disk_resize)(&file->disk, size);
    return verdict_reach(file->comm, error);
}

int file_set_atomicity(struct file *file, bool is_atomic)
{
    finish_operations(file);
    int error = verdict_reach_on(file->comm, MPI_SUCCESS, "flag", is_atomic);
    if (!error)
        file->is_atomic = is_atomic;
    return error;
}

static int check_reach(const struct file *file, int64_t position)
{
    if (view_reaches(&file->view, position, 1))
        return MPI_SUCCESS;
    return error_set(MPI_ERR_ARG, "the file pointer would be %" PRId64 ", which is %s", position,
                     position < 0 ? "negative" : "beyond any file");
}

/* Collective, once all ranks have stopped using the shared pointer: zeroes it. */
static int rewind_shared(struct file *file, int64_t *before)
{
    if (file->comm->rank == 0) {
        *before = shared_pointer_add(&file->shared, 0);
        shared_pointer_set(&file->shared, 0);
    }
    return collective_bcast_bytes(file->comm, before, sizeof *before, 0);
}

static int compare_views(struct file *file, const struct view *view)
{
    bool mine = view_is_fragmented(view);
    bool *all = memory_zeroed(file->comm->size, sizeof *all);
    int error = collective_allgather_bytes(file->comm, &mine, all, sizeof mine);
    file->any_view_is_fragmented = memchr(all, true, file->comm->size);
    free(all);
    return error;
}

int file_set_view(struct file *file, int error, struct view *view)
{
    bool has_view = !error;
    int64_t shared = 0;
    finish_operations(file);
    error = verdict_reach_on(file->comm, error, "datarep's number", view->datarep);
    if (!error)
        error = compare_views(file, view);
    if (!error)
        error = rewind_shared(file, &shared);
    if (!error && view->displacement == MPI_DISPLACEMENT_CURRENT) {
        error = check_reach(file, shared);
        view->displacement =
            error ? 0 : view_offset_of(&file->view, shared * file->view.etype_size);
    }
    if (!error) {
        view_release(&file->view);
        file->view = *view;
        file->position = 0;
    } else if (has_view) {
        view_release(view);
    }
    return error;
}

int file_seek(const struct file *file, int64_t offset, int whence, int64_t *position)
{
    int64_t target = whence == MPI_SEEK_CUR ? *position : 0;
    if (whence == MPI_SEEK_END) {
        int64_t size = 0;
        int error = disk_size(&file->disk, &size);
        if (error)
            return error;
        target = view_end(&file->view, size);
    }
    if (ckd_add(&target, target, offset))
        target = INT64_MAX;
    int error = check_reach(file, target);
    if (!error)
        *position = target;
    return error;
}

int file_seek_shared(struct file *file, int error, int64_t offset, int whence)
{
    error = verdict_reach_on(file->comm, error, "offset", offset);
    if (error)
        return error;
    if (file->comm->rank == 0) {
        int64_t position = shared_pointer_add(&file->shared, 0);
        error = file_seek(file, offset, whence, &position);
        shared_pointer_set(&file->shared, position);
    }
    return verdict_reach(file->comm, error);
}
