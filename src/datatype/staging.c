#include "datatype/staging.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cuda/workspace.h"
#include "datatype/device_sweep.h"

/* A window, and the packed bytes that it stands for. */
struct pane {
    struct window *window; /* NULL until needed */
    int64_t from, to;
};

struct staging {
    struct buffer buffer;
    int64_t end;
    enum sweep_direction direction;
    struct workspace *workspace;
    struct pane current, other;
};

static void require(int error)
{
    if (error)
        error_fatal("cannot copy a buffer in GPU memory: %s", error_description());
}

static struct workspace *enter(cuda_context context, struct cuda_scope *scope)
{
    struct workspace *workspace;
    require(workspace_enter(context, scope, &workspace));
    return workspace;
}

struct staging *staging_open(const struct buffer *buffer, int64_t end,
                             enum sweep_direction direction)
{
    return memory_copy(&(struct staging){*buffer, end, .direction = direction}, 1,
                       sizeof(struct staging));
}

static void give_window(struct staging *staging, struct pane *pane)
{
    if (!pane->window)
        require(workspace_take_window(staging->workspace, &pane->window));
}

static void start_copy(struct staging *staging, struct pane *pane)
{
    cuda_stream stream = staging->workspace->stream;
    if (pane->to == pane->from)
        return;
    give_window(staging, pane);
    require(device_sweep(&staging->buffer, pane->from, pane->to - pane->from, pane->window->bytes,
                         staging->direction, stream));
    require(CUDA_CALL(cuEventRecord, pane->window->copied, stream));
}

static void await_copy(const struct pane *pane)
{
    require(CUDA_CALL(cuEventSynchronize, pane->window->copied));
}

static void fetch(struct staging *staging, struct pane *pane, int64_t from)
{
    pane->from = from;
    pane->to = MIN(from + WINDOW_SIZE, staging->end);
    start_copy(staging, pane);
}

/* Makes the current pane the one that has, or takes, the packed byte `from`. */
static void turn_to(struct staging *staging, int64_t from)
{
    struct cuda_scope scope;
    staging->workspace = enter(staging->buffer.gpu, &scope);
    struct pane previous = staging->current;
    struct pane *current = &staging->current;
    *current = staging->other;
    staging->other = previous;
    if (staging->direction == SWEEP_UNPACK) {
        start_copy(staging, &staging->other);
        give_window(staging, current);
        current->from = current->to = from;
    } else {
        if (from < current->from || from >= current->to)
            fetch(staging, current, from);
        fetch(staging, &staging->other, current->to);
    }
    await_copy(current);
    cuda_leave(&scope);
}

/* How many bytes from `from` on the current pane has, or has room for. */
static int64_t available(const struct staging *staging, int64_t from)
{
    const struct pane *pane = &staging->current;
    if (staging->direction == SWEEP_PACK)
        return from >= pane->from ? pane->to - from : 0;
    return pane->window && from == pane->to ? pane->from + WINDOW_SIZE - from : 0;
}

void staging_move(struct staging *staging, int64_t from, int64_t length, char *packed)
{
    struct pane *pane = &staging->current;
    while (length > 0) {
        if (available(staging, from) <= 0)
            turn_to(staging, from);
        int64_t piece = MIN(length, available(staging, from));
        char *place = pane->window->bytes + (from - pane->from);
        if (staging->direction == SWEEP_PACK) {
            memcpy(packed, place, piece);
        } else {
            memcpy(place, packed, piece);
            pane->to += piece;
        }
        from += piece;
        packed += piece;
        length -= piece;
    }
}

static void retire(const struct staging *staging, const struct pane *pane, bool waits)
{
    if (!pane->window)
        return;
    if (waits)
        await_copy(pane);
    workspace_return_window(staging->workspace, pane->window);
}

static void end(struct staging *staging, bool waits)
{
    struct cuda_scope scope;
    staging->workspace = enter(staging->buffer.gpu, &scope);
    if (staging->direction == SWEEP_UNPACK)
        start_copy(staging, &staging->current);
    retire(staging, &staging->current, waits);
    retire(staging, &staging->other, waits);
    cuda_leave(&scope);
    free(staging);
}

void staging_close(struct staging *staging)
{
    end(staging, true);
}

void staging_let_go(struct staging *staging)
{
    end(staging, staging->direction == SWEEP_PACK);
}

bool staging_copies_directly(const struct buffer *to, const struct buffer *from)
{
    int dense = buffer_is_dense(to) + buffer_is_dense(from);
    return to->gpu && from->gpu && dense >= (to->gpu == from->gpu ? 1 : 2);
}

void staging_start_copy(const struct buffer *to, const struct buffer *from, int64_t size)
{
    struct cuda_scope scope;
    cuda_stream stream = enter(to->gpu, &scope)->stream;
    if (buffer_is_dense(from))
        require(device_sweep(to, 0, size, buffer_start(from), SWEEP_UNPACK, stream));
    else
        require(device_sweep(from, 0, size, buffer_start(to), SWEEP_PACK, stream));
    cuda_leave(&scope);
}

void staging_set_flag(cuda_context context, const char *flag, uint32_t value)
{
    struct cuda_scope scope;
    cuda_stream stream = enter(context, &scope)->stream;
    require(CUDA_CALL(cuStreamWriteValue32, stream, (uintptr_t)flag, value,
                      CU_STREAM_WRITE_VALUE_DEFAULT));
    cuda.cuStreamQuery(stream); /* under WSL, the driver may hold work back until it is asked */
    cuda_leave(&scope);
}

void staging_follow_flag(cuda_context context, const char *flag, uint32_t value)
{
    struct cuda_scope scope;
    cuda_stream stream = enter(context, &scope)->stream;
    require(
        CUDA_CALL(cuStreamWaitValue32, stream, (uintptr_t)flag, value, CU_STREAM_WAIT_VALUE_EQ));
    cuda_leave(&scope);
}

bool staging_is_idle(cuda_context context)
{
    struct cuda_scope scope;
    cuda_result result = cuda.cuStreamQuery(enter(context, &scope)->stream);
    if (result != CUDA_ERROR_NOT_READY)
        require(cuda_check("cuStreamQuery", result));
    cuda_leave(&scope);
    return result == CUDA_SUCCESS;
}

void staging_await(cuda_context context)
{
    struct cuda_scope scope;
    require(CUDA_CALL(cuStreamSynchronize, enter(context, &scope)->stream));
    cuda_leave(&scope);
}
