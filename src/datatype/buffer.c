#include "datatype/buffer.h"

#include <stdalign.h>

#include "base/memory.h"

void *buffer_packed_copy(const struct buffer *buffer)
{
    void *copy = memory_alloc(buffer_size(buffer), 1);
    buffer_pack(buffer, 0, buffer_size(buffer), copy);
    return copy;
}

void buffer_copy(const struct buffer *to, const struct buffer *from)
{
    int64_t size = MIN(buffer_size(to), buffer_size(from));
    if (to->base == from->base && to->type == from->type)
        return;
    if (buffer_is_dense(to) && buffer_is_dense(from)) {
        if (size && buffer_start(to) != buffer_start(from))
            memmove(buffer_start(to), buffer_start(from), size);
    } else if (buffer_is_dense(to)) {
        buffer_pack(from, 0, size, buffer_start(to));
    } else if (buffer_is_dense(from)) {
        buffer_unpack(to, 0, size, buffer_start(from));
    } else {
        char piece[8 * KIB];
        for (int64_t done = 0; done < size; done += sizeof piece) {
            int64_t length = MIN(size - done, (int64_t)sizeof piece);
            buffer_pack(from, done, length, piece);
            buffer_unpack(to, done, length, piece);
        }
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
    return (struct buffer){(void *)((uintptr_t)*allocation - lowest), count, type};
}
