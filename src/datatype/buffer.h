/* MPI's triple of address, count and datatype, and the copies between such buffers. */
#pragma once

#include <string.h>

#include "boot/hardware.h"
#include "cuda/memory.h"
#include "datatype/basic.h"
#include "datatype/bulk.h"
#include "datatype/sweep.h"

struct buffer {
    void *base;
    int64_t count;
    struct datatype *type;
    cuda_context gpu; /* NULL if the CPU can reach it */
};

static inline struct buffer buffer_of_bytes(const void *start, int64_t size)
{
    return (struct buffer){(void *)start, size, basic_byte, NULL};
}

/* The packed size. */
static inline int64_t buffer_size(const struct buffer *buffer)
{
    return buffer->count * datatype_size(buffer->type);
}

/* Whether the data is one block, which then begins at buffer_start(). */
static inline bool buffer_is_dense(const struct buffer *buffer)
{
    return likely(buffer->type->dense) || buffer->count <= !buffer->type->shape.layout.node;
}

/* Whether it is also memory that the CPU may use directly. */
static inline bool buffer_is_plain(const struct buffer *buffer)
{
    return buffer_is_dense(buffer) && likely(!buffer->gpu);
}

/* Of its first item. */
static inline const void *buffer_lowest_byte(const struct buffer *buffer)
{
    return (const void *)((uintptr_t)buffer->base + buffer->type->shape.true_lower.at);
}

cuda_context buffer_query_gpu(const struct buffer *buffer);

/* Sets `gpu`, for a buffer of the user's. */
static inline void buffer_locate(struct buffer *buffer)
{
    buffer->gpu = NULL;
    if (cuda_may_be_loaded()) {
        struct buffer copy = *buffer; /* so that the original can stay in registers */
        buffer->gpu = buffer_query_gpu(&copy);
    }
}

static inline char *buffer_start(const struct buffer *buffer)
{
    return (char *)((uintptr_t)buffer->base + buffer->type->shape.layout.offset);
}

/* The buffer of a dense type whose packed form is at `start`. */
static inline struct buffer buffer_over(const void *start, int64_t count, struct datatype *type)
{
    return (struct buffer){(void *)((uintptr_t)start - type->shape.layout.offset), count, type,
                           NULL};
}

/* `count` items of the same type, from item `first` on. */
static inline struct buffer buffer_slice(const struct buffer *buffer, int64_t first, int64_t count)
{
    uintptr_t base = (uintptr_t)buffer->base + first * buffer->type->extent;
    return (struct buffer){(void *)base, count, buffer->type, buffer->gpu};
}

void buffer_sweep(const struct buffer *buffer, int64_t from, int64_t length, void *packed,
                  enum sweep_direction direction);

/* Both move the packed bytes from `from` to `from + length`. The packed side is the host's. */
static inline void buffer_pack(const struct buffer *buffer, int64_t from, int64_t length, void *out)
{
    if (length > 0 && buffer_is_plain(buffer))
        bulk_copy(out, buffer_start(buffer) + from, length);
    else if (length > 0)
        buffer_sweep(buffer, from, length, out, SWEEP_PACK);
}

static inline void buffer_unpack(const struct buffer *buffer, int64_t from, int64_t length,
                                 const void *in)
{
    if (length > 0 && buffer_is_plain(buffer))
        bulk_copy(buffer_start(buffer) + from, in, length);
    else if (length > 0)
        buffer_sweep(buffer, from, length, (void *)in, SWEEP_UNPACK);
}

/* As buffer_unpack(), in an operation that writes `total` bytes on this host: they may fit no
 * cache. */
static inline void buffer_deliver(const struct buffer *buffer, int64_t from, int64_t length,
                                  const void *in, int64_t total)
{
    if (unlikely(length > BULK_MIN_COPY) && buffer_is_plain(buffer) &&
        hardware_cache_is_filled_by(total))
        bulk_stream(buffer_start(buffer) + from, in, length);
    else
        buffer_unpack(buffer, from, length, in);
}

/* As buffer_pack(), into memory that another rank will read next. */
static inline void buffer_hand_over(const struct buffer *buffer, int64_t from, int64_t length,
                                    void *out, struct bulk_habit *habit)
{
    if (length > 0 && buffer_is_plain(buffer))
        bulk_hand_over(out, buffer_start(buffer) + from, length, habit);
    else
        buffer_pack(buffer, from, length, out);
}

/* A packed copy, for the caller to free. */
void *buffer_packed_copy(const struct buffer *buffer);

/* Copies as a message would, as much as fits. A buffer may be copied onto itself. */
void buffer_copy(const struct buffer *to, const struct buffer *from);

/* Allocates a buffer for `count` of `type`. The caller frees `*allocation`. */
struct buffer buffer_allocate(int64_t count, struct datatype *type, void **allocation);
