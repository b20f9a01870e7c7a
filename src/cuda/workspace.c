#include "cuda/workspace.h"

#include "base/memory.h"

/* With this many, waiting for a spare one is better than pinning more. */
#define PLENTY_OF_WINDOWS 16

static struct workspace *workspaces;

int workspace_get(const struct cuda_scope *scope, struct workspace **found)
{
    for (*found = workspaces; *found; *found = (*found)->next)
        if ((*found)->context_id == scope->id)
            return MPI_SUCCESS;
    struct workspace made = {workspaces, scope->id, .context = scope->context};
    int error = CUDA_CALL(cuStreamCreate, &made.stream, CU_STREAM_NON_BLOCKING);
    if (!error)
        *found = workspaces = memory_copy(&made, 1, sizeof made);
    return error;
}

int workspace_enter(cuda_context context, struct cuda_scope *scope, struct workspace **found)
{
    int error = cuda_enter(context, scope);
    if (error)
        return error;
    error = workspace_get(scope, found);
    if (error)
        cuda_leave(scope);
    return error;
}

int workspace_take_window(struct workspace *workspace, struct window **taken)
{
    for (struct window **link = &workspace->spare_windows; *link; link = &(*link)->next) {
        *taken = *link;
        bool is_last_resort = !(*taken)->next && workspace->window_count >= PLENTY_OF_WINDOWS;
        if (is_last_resort || cuda.cuEventQuery((*taken)->copied) != CUDA_ERROR_NOT_READY) {
            *link = (*taken)->next;
            return MPI_SUCCESS;
        }
    }
    workspace->window_count++;
    struct window made = {0};
    int error =
        CUDA_CALL(cuMemHostAlloc, (void **)&made.bytes, WINDOW_SIZE, CU_MEMHOSTALLOC_DEVICEMAP);
    if (!error)
        error = CUDA_CALL(cuEventCreate, &made.copied, CU_EVENT_DISABLE_TIMING);
    if (!error)
        *taken = memory_copy(&made, 1, sizeof made);
    return error;
}

void workspace_return_window(struct workspace *workspace, struct window *window)
{
    window->next = workspace->spare_windows;
    workspace->spare_windows = window;
}
