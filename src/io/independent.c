/* A rank's access on its own, a window of the file at a time. */
#include <stdlib.h>

#include "io/access.h"

/* The positions that the next window holds, which are at least one. */
static struct range next_window(const struct file_access *access)
{
    const struct view *view = &access->file->view;
    const struct payload *payload = &access->payload;
    struct range window = access->positions;
    if (view_is_contiguous(view) && payload_is_in_place(payload))
        return window;
    window.end = MIN(window.end, window.first + DISK_WINDOW);
    window.end = view_search(view, window, view_offset_of(view, window.first) + DISK_WINDOW);
    return window;
}

static int move_window(struct file_access *access, struct range window, struct combs *combs,
                       int64_t *moved)
{
    const struct file *file = access->file;
    int64_t size = *moved = range_size(window);
    char *data = payload_next(&access->payload, size);
    if (view_is_contiguous(&file->view)) {
        int64_t offset = view_offset_of(&file->view, window.first);
        return access->payload.writes ? disk_write(&file->disk, offset, size, data)
                                      : disk_read(&file->disk, offset, size, data, moved);
    }
    view_collect(&file->view, window, combs);
    return access->payload.writes ? disk_scatter(&file->disk, combs, size, data)
                                  : disk_gather(&file->disk, combs, data, moved);
}

static int move_all(struct file_access *access)
{
    struct combs combs = {0};
    int error = MPI_SUCCESS;
    while (range_size(access->positions) > 0) {
        struct range window = next_window(access);
        int64_t moved;
        error = move_window(access, window, &combs, &moved);
        if (error)
            break;
        payload_advance(&access->payload, moved);
        bool file_has_ended = moved < range_size(window);
        access->positions.first = file_has_ended ? access->positions.end : window.end;
    }
    free(combs.items);
    return error;
}

int access_run(struct file_access *access)
{
    const struct file *file = access->file;
    if (!file->is_atomic || range_size(access->positions) == 0)
        return move_all(access);
    struct range bounds = view_bounds(&file->view, access->positions);
    int error = disk_lock(&file->disk, bounds, access->payload.writes);
    if (error)
        return error;
    error = move_all(access);
    disk_unlock(&file->disk, bounds);
    return error;
}
