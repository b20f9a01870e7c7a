#include "datatype/footprint.h"

struct memory_block footprint_span(const struct buffer *buffer)
{
    const struct datatype *type = buffer->type;
    int64_t reach = (buffer->count - 1) * type->extent;
    return (struct memory_block){(uintptr_t)buffer_lowest_byte(buffer) + MIN(reach, 0),
                                 type->shape.true_upper.at - type->shape.true_lower.at +
                                     MAX(reach, -reach)};
}

struct memory_block footprint_block_at(const struct buffer *buffer, int64_t at)
{
    if (buffer_is_dense(buffer))
        return (struct memory_block){(uintptr_t)buffer_start(buffer) + at,
                                     buffer_size(buffer) - at};
    const struct layout *layout = &buffer->type->shape.layout;
    uintptr_t address = (uintptr_t)buffer->base + at / layout->size * buffer->type->extent;
    at %= layout->size;
    for (const struct layout_node *node; (node = layout->node);) {
        address += layout->offset;
        if (node->entries) {
            const struct layout_entry *entry = layout_entry_holding(node, at);
            at -= entry->start;
            layout = &entry->layout;
        } else {
            layout = &node->item;
            address += at / layout->size * node->stride;
            at %= layout->size;
        }
    }
    return (struct memory_block){address + layout->offset + at, layout->size - at};
}
