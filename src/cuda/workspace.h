/* What the library keeps in each CUDA context: a stream of its own, pinned windows and more. */
#pragma once

#include "cuda/context.h"
#include "cuda/slab.h"

#define WINDOW_SIZE (512 * KIB)

/* Pinning is slow, so windows are kept for reuse. */
struct window {
    struct window *next;
    char *bytes;
    cuda_event copied; /* recorded after the last copy to or from it */
};

struct workspace {
    struct workspace *next;
    unsigned long long context_id; /* a reset device gives a new context the old one's address */
    cuda_context context;
    cuda_stream stream; /* waits for none of the program's */
    struct window *spare_windows;
    int window_count;
    struct slab crates, crate_flags;
    struct slab_mapping *mappings;
    struct constant_pool *constants; /* these two are NULL until first needed */
    cuda_function *kernels;
};

/* Of the context that `scope` has entered. They are never freed, since their contexts may be gone.
 */
int workspace_get(const struct cuda_scope *scope, struct workspace **found);

/* Enters the context, and finds its workspace. The caller leaves only if this succeeds. */
int workspace_enter(cuda_context context, struct cuda_scope *scope, struct workspace **found);

/* In the workspace's context. A window may be returned, and so taken, before it is `copied`. */
int workspace_take_window(struct workspace *workspace, struct window **taken);
void workspace_return_window(struct workspace *workspace, struct window *window);
