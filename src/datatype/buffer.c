#include "datatype/buffer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "datatype/staging.h"

/* Managed memory goes through the GPU too: touching it from the CPU would migrate it. */
cuda_context buffer_query_gpu(const struct buffer *buffer)
{
    if (buffer_size(buffer) == 0)
        return NULL;
    struct cuda_memory memory = cuda_memory_query(buffer_lowest_byte(buffer));
    return memory.kind == MEMORY_DEVICE || memory.kind == MEMORY_MANAGED ? memory.context : NULL;
}

void buffer_sweep(const struct buffer *buffer, int64_t from, int64_t length, void *packed,
                  enum sweep_direction direction)
{
    const struct datatype *type = buffer->type;
    if (!buffer->gpu) {
        sweep(&type->shape.layout, (uintptr_t)buffer->base, type->extent, from, length, packed,
              direction);
        return;
    }
    struct staging *staging = staging_open(buffer, from + length, direction);
    staging_move(staging, from, length, packed);
    staging_close(staging);
}

void *buffer_packed_copy(const struct buffer *buffer)
{
    void *copy = memory_alloc(buffer_size(buffer), 1);
    buffer_pack(buffer, 0, buffer_size(buffer), copy);
    return copy;
}

/* Pieces fit the cache, unless each would cost a round trip to a GPU. */
static NEVER_INLINE void copy_in_pieces(const struct buffer *to, const struct buffer *from,
                                        int64_t size)
{
    int64_t most = MIN(size, to->gpu || from->gpu ? 8 * MIB : 8 * KIB);
    char *piece = memory_alloc(most, 1);
    for (int64_t done = 0; done < size; done += most) {
        buffer_pack(from, done, MIN(size - done, most), piece);
        buffer_unpack(to, done, MIN(size - done, most), piece);
    }
    free(piece);
}

void buffer_copy(const struct buffer *to, const struct buffer *from)
{
    int64_t size = MIN(buffer_size(to), buffer_size(from));
    bool both_dense = buffer_is_dense(to) && buffer_is_dense(from);
    if (size == 0 ||
        ((both_dense || to->type == from->type) && buffer_start(to) == buffer_start(from)))
        return;
    if (buffer_is_plain(to) && buffer_is_plain(from)) {
        bulk_copy(buffer_start(to), buffer_start(from), size);
    } else if (buffer_is_plain(to)) {
        buffer_pack(from, 0, size, buffer_start(to));
    } else if (buffer_is_plain(from)) {
        buffer_unpack(to, 0, size, buffer_start(from));
    } else if (staging_copies_directly(to, from)) {
        staging_start_copy(to, from, size);
        staging_await(to->gpu);
    } else {
        copy_in_pieces(to, from, size);
    }
}

struct buffer buffer_allocate(int64_t count, struct datatype *type, void **allocation)
{
    /* A user's operator may assign whole structs, so cover the padding as well as the data. */
    const struct shape *shape = &type->shape;
    int64_t span = (MAX(count, 1) - 1) * type->extent;
    int64_t lowest = MIN(shape->true_lower.at, shape->lower.at) + MIN(span, 0);
    int64_t highest = MAX(shape->true_upper.at, shape->upper.at) + MAX(span, 0);
    lowest &= -(int64_t)alignof(max_align_t);
    *allocation = memory_zeroed(highest - lowest, 1);
    return (struct buffer){(void *)((uintptr_t)*allocation - lowest), count, type, NULL};
}
