/*
 * Where a datatype's bytes lie in memory, in the order in which they are packed. A layout is one
 * block, a (count, stride) dimension over a layout, or a table of layouts. Its memory grows with
 * the type's description, never with the number of elements.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct layout {
    int64_t offset;           /* in memory, from the layout's origin */
    int64_t size;             /* packed */
    struct layout_node *node; /* NULL for one block */
};

struct layout_entry {
    struct layout layout;
    int64_t start; /* the packed size of the entries before it */
};

struct layout_node {
    int64_t refs;
    int64_t count;                /* of items or of entries */
    int64_t stride;               /* between items */
    struct layout item;           /* of a dimension */
    struct layout_entry *entries; /* of a table; NULL in a dimension */
};

/* A table under construction. It starts zeroed. */
struct layout_table {
    struct layout_entry *entries;
    size_t count;
    size_t capacity;
    int64_t size;
};

/* The blocks of an indexed type: so many items each, at so many times `unit` bytes. */
struct block_index {
    int64_t count;
    const int64_t *lengths, *places;
    bool has_one_length;
    int64_t unit;
};

static inline int64_t block_index_length(const struct block_index *index, int64_t block)
{
    return index->lengths[index->has_one_length ? 0 : block];
}

struct layout layout_retain(struct layout layout);
void layout_release(struct layout layout);

/* These take over the reference to `item` or `entry`, and merge whatever is adjacent in memory. */
struct layout layout_repeat(struct layout item, int64_t count, int64_t stride);
struct layout layout_index(struct layout item, int64_t stride, const struct block_index *index);
void layout_table_add(struct layout_table *table, struct layout entry);
struct layout layout_table_finish(struct layout_table *table);

/* The entry of `table` that holds this packed byte. */
static inline const struct layout_entry *layout_entry_holding(const struct layout_node *table,
                                                              int64_t byte)
{
    const struct layout_entry *first = table->entries;
    for (int64_t count = table->count; count > 1; count -= count / 2)
        if (first[count / 2].start <= byte)
            first += count / 2;
    return first;
}
