#include "datatype/sweep.h"

#include <string.h>

#include "base/compiler.h"
#include "datatype/bulk.h"
#include "datatype/sanitizer.h"

/* Items whose parts are copied column by column are taken this many at a time, to stay in cache. */
#define TILE_ITEMS 64
#define LONG_DIMENSION 16

/* `count` places, evenly spaced both in memory and in the packed form. */
struct run {
    uintptr_t memory;
    int64_t memory_stride;
    char *packed;
    int64_t packed_stride;
    int64_t count;
};

struct blocks {
    char *to;
    int64_t to_stride;
    const char *from;
    int64_t from_stride;
    int64_t count;
};

/*
 * Copies blocks of between `width` and twice `width` bytes. With a constant width each is one or
 * two moves, where a call to memcpy would cost more than the copy.
 */
static ALWAYS_INLINE void copy_at_width(struct blocks b, int64_t size, int64_t width)
{
    int64_t tail = size - width;
    if (tail == 0) {
#pragma GCC unroll 4
        for (; b.count--; b.to += b.to_stride, b.from += b.from_stride)
            memcpy(b.to, b.from, width);
        return;
    }
    for (; b.count--; b.to += b.to_stride, b.from += b.from_stride) {
        memcpy(b.to, b.from, width);
        memcpy(b.to + tail, b.from + tail, width);
    }
}

static ALWAYS_INLINE void copy_blocks(struct run run, int64_t size, enum sweep_direction direction)
{
    char *memory = (char *)run.memory;
    struct blocks b = {run.packed, run.packed_stride, memory, run.memory_stride, run.count};
    if (direction == SWEEP_UNPACK)
        b = (struct blocks){memory, run.memory_stride, run.packed, run.packed_stride, run.count};

    if (size > BULK_MIN_COPY)
        for (; b.count--; b.to += b.to_stride, b.from += b.from_stride)
            bulk_copy_long(b.to, b.from, size);
    else if (size > 128 || sanitizer_is_present())
        copy_at_width(b, size, size);
    else if (size >= 64)
        copy_at_width(b, size, 64);
    else if (size >= 32)
        copy_at_width(b, size, 32);
    else if (size >= 16)
        copy_at_width(b, size, 16);
    else if (size >= 8)
        copy_at_width(b, size, 8);
    else if (size >= 4)
        copy_at_width(b, size, 4);
    else if (size >= 2)
        copy_at_width(b, size, 2);
    else
        copy_at_width(b, size, 1);
}

static struct run slice(struct run run, int64_t first, int64_t most)
{
    run.memory += first * run.memory_stride;
    run.packed += first * run.packed_stride;
    run.count = MIN(run.count - first, most);
    return run;
}

static void copy_nodes(const struct layout_node *node, struct run run,
                       enum sweep_direction direction);

/* Copies a whole `item` at each place of the run. */
static ALWAYS_INLINE void copy_items(const struct layout *item, struct run run,
                                     enum sweep_direction direction)
{
    run.memory += item->offset;
    if (item->node)
        copy_nodes(item->node, run, direction);
    else
        copy_blocks(run, item->size, direction);
}

/* From 4 to 16 bytes without a branch, since the sizes in an index list follow no pattern. */
static ALWAYS_INLINE void copy_tiny(char *to, const char *from, int64_t size)
{
    int64_t inner = size >= 8 ? 4 : 0;
    memcpy(to, from, 4);
    memcpy(to + inner, from + inner, 4);
    memcpy(to + size - 4 - inner, from + size - 4 - inner, 4);
    memcpy(to + size - 4, from + size - 4, 4);
}

/* The entries of one table from `entry` up to `end`. */
static void copy_entries(const struct layout_entry *entry, const struct layout_entry *end,
                         uintptr_t origin, char *packed, enum sweep_direction direction)
{
    const int64_t most_tiny = sanitizer_is_present() ? 0 : 16;
    while (entry < end) {
        const struct layout part = entry++->layout;
        char *memory = (char *)(origin + part.offset);
        if (part.node || part.size < 4 || part.size > most_tiny)
            copy_items(&part, (struct run){origin, 0, packed, 0, 1}, direction);
        else if (direction == SWEEP_PACK)
            copy_tiny(packed, memory, part.size);
        else
            copy_tiny(memory, packed, part.size);
        packed += part.size;
    }
}

/* The innermost loop runs along whichever is longer: the node's own dimension, or the run. */
static void copy_nodes(const struct layout_node *node, struct run run,
                       enum sweep_direction direction)
{
    if (node->entries && run.count == 1) {
        copy_entries(node->entries, node->entries + node->count, run.memory, run.packed, direction);
        return;
    }
    if (!node->entries && node->count >= MIN(run.count, LONG_DIMENSION)) {
        for (int64_t i = 0; i < run.count; i++) {
            struct run place = slice(run, i, 1);
            struct run row = {place.memory, node->stride, place.packed, node->item.size,
                              node->count};
            copy_items(&node->item, row, direction);
        }
        return;
    }
    for (int64_t first = 0; first < run.count; first += TILE_ITEMS) {
        struct run column = slice(run, first, TILE_ITEMS);
        for (int64_t i = 0; i < node->count; i++) {
            const struct layout *part = node->entries ? &node->entries[i].layout : &node->item;
            copy_items(part, column, direction);
            column.memory += node->stride;
            column.packed += part->size;
        }
    }
}

/* Moves a range of the packed bytes of one item. */
static void sweep_within(const struct layout *item, uintptr_t origin, int64_t from, int64_t length,
                         char *packed, enum sweep_direction direction)
{
    const struct layout_node *node = item->node;
    origin += item->offset;
    if (!node) {
        copy_blocks((struct run){origin + from, 0, packed, 0, 1}, length, direction);
        return;
    }
    if (!node->entries) {
        sweep(&node->item, origin, node->stride, from, length, packed, direction);
        return;
    }
    const struct layout_entry *first = layout_entry_holding(node, from);
    const struct layout_entry *last = layout_entry_holding(node, from + length - 1);
    int64_t head = first == last ? length : first[1].start - from;
    sweep_within(&first->layout, origin, from - first->start, head, packed, direction);
    if (first == last)
        return;
    copy_entries(first + 1, last, origin, packed + head, direction);
    int64_t done = last->start - from;
    sweep_within(&last->layout, origin, 0, length - done, packed + done, direction);
}

void sweep(const struct layout *item, uintptr_t origin, int64_t stride, int64_t from,
           int64_t length, char *packed, enum sweep_direction direction)
{
    if (length == 0)
        return;
    origin += from / item->size * stride;
    int64_t skipped = from % item->size;
    if (skipped) {
        int64_t head = MIN(length, item->size - skipped);
        sweep_within(item, origin, skipped, head, packed, direction);
        origin += stride;
        packed += head;
        length -= head;
    }
    int64_t whole = length / item->size;
    int64_t tail = length % item->size;
    if (whole)
        copy_items(item, (struct run){origin, stride, packed, item->size, whole}, direction);
    if (tail)
        sweep_within(item, origin + whole * stride, 0, tail, packed + length - tail, direction);
}
