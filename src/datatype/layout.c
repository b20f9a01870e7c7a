#include "datatype/layout.h"

#include <stdckdint.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/memory.h"

struct layout layout_retain(struct layout layout)
{
    if (layout.node)
        layout.node->refs++;
    return layout;
}

void layout_release(struct layout layout)
{
    struct layout_node *node = layout.node;
    if (!node || --node->refs)
        return;
    for (int64_t i = 0; node->entries && i < node->count; i++)
        if (node->entries[i].layout.node)
            layout_release(node->entries[i].layout);
    layout_release(node->item);
    free(node->entries);
    free(node);
}

static struct layout_node *new_node(struct layout_node node)
{
    node.refs = 1;
    return memory_copy(&node, 1, sizeof node);
}

/* Whether repeating `item` at `stride` merely continues its own dimension. */
static bool continues(struct layout item, int64_t stride)
{
    int64_t span;
    return item.node && !item.node->entries &&
           !ckd_mul(&span, item.node->count, item.node->stride) && span == stride;
}

struct layout layout_repeat(struct layout item, int64_t count, int64_t stride)
{
    if (count == 0 || item.size == 0) {
        layout_release(item);
        return (struct layout){0};
    }
    if (count == 1)
        return item;

    struct layout whole = {.offset = item.offset, .size = item.size * count};
    if (continues(item, stride)) {
        whole.node = new_node((struct layout_node){.count = count * item.node->count,
                                                   .stride = item.node->stride,
                                                   .item = layout_retain(item.node->item)});
        layout_release(item);
    } else if (item.node || stride != item.size) {
        item.offset = 0;
        whole.node = new_node((struct layout_node){.count = count, .stride = stride, .item = item});
    }
    return whole;
}

void layout_table_add(struct layout_table *table, struct layout entry)
{
    if (entry.size == 0)
        return;
    struct layout *last = table->count ? &table->entries[table->count - 1].layout : NULL;
    if (last && !last->node && !entry.node && last->offset + last->size == entry.offset) {
        last->size += entry.size;
    } else {
        if (unlikely(table->count == table->capacity))
            table->entries = memory_grow(table->entries, &table->capacity, table->count + 1,
                                         sizeof *table->entries);
        table->entries[table->count++] = (struct layout_entry){entry, table->size};
    }
    table->size += entry.size;
}

/* Whether the table is one entry over and over at a fixed stride, as index lists often are. */
static bool is_regular(const struct layout_table *table, int64_t stride)
{
    for (size_t i = 1; i < table->count; i++) {
        const struct layout *entry = &table->entries[i].layout;
        const struct layout *previous = &table->entries[i - 1].layout;
        if (entry->node != previous->node || entry->size != previous->size ||
            entry->offset - previous->offset != stride)
            return false;
    }
    return true;
}

struct layout layout_table_finish(struct layout_table *table)
{
    if (table->count == 0)
        return (struct layout){0};
    struct layout first = table->entries[0].layout;
    int64_t count = (int64_t)table->count;
    struct layout whole = {
        .size = table->size,
        .node = new_node((struct layout_node){.count = count, .entries = table->entries}),
    };
    int64_t stride = count > 1 ? table->entries[1].layout.offset - first.offset : 0;
    if (!is_regular(table, stride))
        return whole;
    struct layout dimension = layout_repeat(layout_retain(first), count, stride);
    layout_release(whole);
    return dimension;
}

FLATTENED struct layout layout_index(struct layout item, int64_t stride,
                                     const struct block_index *index)
{
    struct layout_table table = {};
    for (int64_t i = 0; i < index->count; i++) {
        struct layout block =
            layout_repeat(layout_retain(item), block_index_length(index, i), stride);
        block.offset += block.size ? index->places[i] * index->unit : 0;
        layout_table_add(&table, block);
    }
    layout_release(item);
    return layout_table_finish(&table);
}
