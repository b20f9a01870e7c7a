#include "cuda/pin.h"

#include <stdlib.h>

#include "base/memory.h"
#include "cuda/context.h"
#include "cuda/device.h"
#include "cuda/memory.h"

struct pinning {
    struct pinning *next;
    uintptr_t start;
    size_t size;
    cuda_context context;
    long pins;        /* of a pinned range */
    void *allocation; /* of an allocated one, which alignment may have moved into it */
};

static struct pinning *pinned, *allocated;

static struct pinning **link_to(struct pinning **list, const void *start)
{
    while (*list && (*list)->start != (uintptr_t)start)
        list = &(*list)->next;
    return list;
}

static void add(struct pinning **list, struct pinning range)
{
    range.next = *list;
    *list = memory_copy(&range, 1, sizeof range);
}

/* Takes the range off its list, and undoes it. */
static int drop(struct pinning **link)
{
    struct pinning range = **link;
    free(*link);
    *link = range.next;

    struct cuda_scope scope;
    int error = cuda_enter(range.context, &scope);
    if (error)
        return error;
    error = range.allocation ? CUDA_CALL(cuMemFreeHost, range.allocation)
                             : CUDA_CALL(cuMemHostUnregister, (void *)range.start);
    cuda_leave(&scope);
    return error;
}

/* The memory is pinned for all contexts, so any will do. */
static int enter_any_context(struct cuda_scope *scope)
{
    cuda_context context;
    int error = cuda_any_context(&context);
    return error ? error : cuda_enter(context, scope);
}

static int refuse_overlap(const void *start, size_t size)
{
    uintptr_t first = (uintptr_t)start;
    for (const struct pinning *other = pinned; other; other = other->next)
        if (first < other->start + other->size && other->start < first + size)
            return error_set(MPI_ERR_BUFFER,
                             "the %zu bytes at %p overlap the %zu pinned at %p, and only the very "
                             "same range can be pinned again",
                             size, start, other->size, (void *)other->start);
    enum memory_kind kind = cuda_memory_of(start).kind;
    if (kind != MEMORY_HOST)
        return error_set(MPI_ERR_BUFFER, "%p is %s", start,
                         kind == MEMORY_PINNED    ? "pinned already, and not by MPIX_Cuda_pin"
                         : kind == MEMORY_MANAGED ? "managed memory, which cannot be pinned"
                                                  : "device memory, which cannot be pinned");
    return MPI_SUCCESS;
}

static int register_range(const void *start, size_t size)
{
    cuda_result result = cuda.cuMemHostRegister(
        (void *)start, size, CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP);
    if (result == CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED)
        return error_set(MPI_ERR_BUFFER, "some of the %zu bytes at %p are pinned already", size,
                         start);
    if (result == CUDA_ERROR_INVALID_VALUE)
        return error_set(MPI_ERR_BUFFER,
                         "the %zu bytes at %p are not all ordinary, writable memory", size, start);
    return cuda_check("cuMemHostRegister", result);
}

int cuda_pin(const void *start, size_t size)
{
    struct pinning *same = *link_to(&pinned, start);
    if (same && same->size == size) {
        same->pins++;
        return MPI_SUCCESS;
    }
    struct cuda_scope scope;
    int error = refuse_overlap(start, size);
    if (!error)
        error = enter_any_context(&scope);
    if (error)
        return error;
    error = register_range(start, size);
    if (!error)
        add(&pinned, (struct pinning){NULL, (uintptr_t)start, size, scope.context, .pins = 1});
    cuda_leave(&scope);
    return error;
}

int cuda_unpin(const void *start)
{
    struct pinning **link = link_to(&pinned, start);
    if (!*link)
        return error_set(MPI_ERR_BUFFER, "no range that MPIX_Cuda_pin has pinned begins at %p",
                         start);
    return --(*link)->pins ? MPI_SUCCESS : drop(link);
}

int cuda_alloc_pinned(size_t size, size_t alignment, void **start)
{
    struct cuda_scope scope;
    int error = enter_any_context(&scope);
    if (error)
        return error;
    struct pinning range = {.size = size, .context = scope.context};
    error = CUDA_CALL(cuMemHostAlloc, &range.allocation, size + alignment,
                      CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    cuda_leave(&scope);
    if (error)
        return error;
    range.start = ROUND_UP((uintptr_t)range.allocation, alignment);
    add(&allocated, range);
    *start = (void *)range.start;
    return MPI_SUCCESS;
}

int cuda_free_pinned(void *start, bool *was_allocated)
{
    struct pinning **link = link_to(&allocated, start);
    *was_allocated = *link;
    if (*link)
        return drop(link);
    if (*link_to(&pinned, start))
        return error_set(MPI_ERR_BASE, "%p is still pinned: call MPIX_Cuda_unpin first", start);
    return MPI_SUCCESS;
}
