#include "cuda/constant.h"

#include <sched.h>
#include <string.h>

#include "base/clock.h"
#include "base/memory.h"
#include "cuda/workspace.h"

#define RESERVE_SIZE (256 * KIB)
#define SMALLEST_CAPACITY 256
#define UPLOAD_PATIENCE (20 * MILLISECOND)

/* The same amount of pinned memory and of device memory. */
struct room {
    char *host;
    cuda_address device;
    size_t size;
};

/* Marks the last kernel on a stream that reads the constant. */
struct reader {
    unsigned long long stream_id;
    cuda_event event;
};

struct cuda_constant {
    struct cuda_constant *next_copy;
    struct cuda_constant *next_in_pool;
    struct constant_pool *pool;
    struct room room;
    cuda_event upload;
    bool uploaded;
    _Atomic int holders; /* its owner, and graphs */
    struct reader *readers;
    size_t reader_count, reader_capacity;
};

struct constant_pool {
    unsigned long long context_id;
    cuda_stream uploads;
    struct room unused;
    struct cuda_constant *constants;
};

static bool has_happened(cuda_event event)
{
    return cuda.cuEventQuery(event) == CUDA_SUCCESS;
}

static int ensure_unused(struct constant_pool *pool, size_t size)
{
    if (pool->unused.size >= size)
        return MPI_SUCCESS;
    struct room slab = {.size = MAX(size, RESERVE_SIZE)};
    int error =
        CUDA_CALL(cuMemHostAlloc, (void **)&slab.host, slab.size, CU_MEMHOSTALLOC_DEVICEMAP);
    if (!error)
        error = CUDA_CALL(cuMemAlloc, &slab.device, slab.size);
    if (!error)
        pool->unused = slab;
    return error;
}

static int pool_of(const struct cuda_scope *scope, struct constant_pool **found)
{
    struct workspace *workspace;
    int error = workspace_get(scope, &workspace);
    if (error || (*found = workspace->constants))
        return error;
    struct constant_pool pool = {.context_id = scope->id};
    error = CUDA_CALL(cuStreamCreate, &pool.uploads, CU_STREAM_NON_BLOCKING);
    if (error)
        return error;
    *found = workspace->constants = memory_copy(&pool, 1, sizeof pool);
    return ensure_unused(*found, RESERVE_SIZE);
}

int cuda_constants_reserve(const struct cuda_scope *scope)
{
    struct constant_pool *pool;
    return pool_of(scope, &pool);
}

static bool is_idle(const struct cuda_constant *constant)
{
    if (constant->holders)
        return false;
    for (size_t i = 0; i < constant->reader_count; i++)
        if (!has_happened(constant->readers[i].event))
            return false;
    return has_happened(constant->upload);
}

static int take_idle(struct constant_pool *pool, size_t size, struct cuda_constant **found)
{
    size_t capacity = SMALLEST_CAPACITY;
    while (capacity < size)
        capacity *= 2;
    for (*found = pool->constants; *found; *found = (*found)->next_in_pool)
        if ((*found)->room.size == capacity && is_idle(*found))
            return MPI_SUCCESS;

    struct cuda_constant fresh = {.next_in_pool = pool->constants, .pool = pool};
    int error = ensure_unused(pool, capacity);
    if (!error)
        error = CUDA_CALL(cuEventCreate, &fresh.upload, CU_EVENT_DISABLE_TIMING);
    if (error)
        return error;
    struct room all = pool->unused;
    fresh.room = (struct room){all.host, all.device, capacity};
    pool->unused = (struct room){all.host + capacity, all.device + capacity, all.size - capacity};
    *found = pool->constants = memory_copy(&fresh, 1, sizeof fresh);
    return MPI_SUCCESS;
}

/*
 * Our stream may share a hardware queue with one that waits for this thread, so the wait has a
 * limit. Until the upload is done, kernels read the pinned side, which is slower but as right.
 */
static int upload(struct cuda_constant *constant, const void *data, size_t size)
{
    const struct room *room = &constant->room;
    cuda_stream stream = constant->pool->uploads;
    memcpy(room->host, data, size);
    constant->uploaded = false;
    int error = CUDA_CALL(cuMemcpyAsync, room->device, (uintptr_t)room->host, size, stream);
    if (!error)
        error = CUDA_CALL(cuEventRecord, constant->upload, stream);
    int64_t deadline = clock_nanoseconds() + UPLOAD_PATIENCE;
    while (!error && !has_happened(constant->upload) && clock_nanoseconds() < deadline)
        sched_yield();
    return error;
}

struct cuda_constant *cuda_constant_find(struct cuda_constant *copies,
                                         const struct cuda_scope *scope)
{
    while (copies && copies->pool->context_id != scope->id)
        copies = copies->next_copy;
    return copies;
}

int cuda_constant_add(struct cuda_constant **copies, const struct cuda_scope *scope,
                      const void *data, size_t size)
{
    struct constant_pool *pool;
    struct cuda_constant *constant;
    int error = pool_of(scope, &pool);
    if (!error)
        error = take_idle(pool, size, &constant);
    if (!error)
        error = upload(constant, data, size);
    if (error)
        return error;
    constant->holders = 1;
    constant->next_copy = *copies;
    *copies = constant;
    return MPI_SUCCESS;
}

cuda_address cuda_constant_address(struct cuda_constant *constant)
{
    constant->uploaded = constant->uploaded || has_happened(constant->upload);
    return constant->uploaded ? constant->room.device : (uintptr_t)constant->room.host;
}

/* The stream's own reader, or else one whose stream is done with the constant, or NULL. */
static struct reader *reader_for(struct cuda_constant *constant, unsigned long long stream_id)
{
    for (size_t i = 0; i < constant->reader_count; i++)
        if (constant->readers[i].stream_id == stream_id)
            return &constant->readers[i];
    for (size_t i = 0; i < constant->reader_count; i++)
        if (has_happened(constant->readers[i].event))
            return &constant->readers[i];
    return NULL;
}

static int keep_for_stream(struct cuda_constant *constant, cuda_stream stream)
{
    unsigned long long stream_id;
    int error = CUDA_CALL(cuStreamGetId, stream, &stream_id);
    if (error)
        return error;
    struct reader *reader = reader_for(constant, stream_id);
    if (!reader) {
        constant->readers = memory_grow(constant->readers, &constant->reader_capacity,
                                        constant->reader_count + 1, sizeof *reader);
        reader = &constant->readers[constant->reader_count];
        error = CUDA_CALL(cuEventCreate, &reader->event, CU_EVENT_DISABLE_TIMING);
        if (error)
            return error;
        constant->reader_count++;
    }
    reader->stream_id = stream_id;
    return CUDA_CALL(cuEventRecord, reader->event, stream);
}

static void let_go(void *constant)
{
    ((struct cuda_constant *)constant)->holders--;
}

int cuda_constant_keep_for(struct cuda_constant *constant, cuda_stream stream)
{
    cuda_graph graph = NULL;
    int error = cuda_capturing_graph(stream, &graph);
    if (graph) {
        constant->holders++;
        error = cuda_graph_on_release(graph, let_go, constant);
    } else if (!error) {
        error = keep_for_stream(constant, stream);
    }
    if (error)
        constant->holders++; /* for good, since nothing will tell when the kernel is done */
    return error;
}

void cuda_constants_release(struct cuda_constant *copies)
{
    for (; copies; copies = copies->next_copy)
        let_go(copies);
}
