/* A description lists a layout's tree, each node before its children. */
#include "rma/command.h"

struct record {
    int64_t offset;
    enum {
        RECORD_BLOCK,
        RECORD_DIMENSION,
        RECORD_TABLE,
    } kind;
    int64_t count; /* of bytes, items or entries */
    int64_t stride;
};

static int64_t child_count(const struct layout_node *node)
{
    if (!node)
        return 0;
    return node->entries ? node->count : 1;
}

static const struct layout *child(const struct layout_node *node, int64_t index)
{
    return node->entries ? &node->entries[index].layout : &node->item;
}

int64_t description_size(const struct layout *layout)
{
    int64_t size = sizeof(struct record);
    for (int64_t i = 0; i < child_count(layout->node); i++)
        size += description_size(child(layout->node, i));
    return size;
}

static struct record *write_tree(const struct layout *layout, struct record *next)
{
    const struct layout_node *node = layout->node;
    memset(next, 0, sizeof *next); /* its padding travels too */
    next->offset = layout->offset;
    next->kind = !node ? RECORD_BLOCK : node->entries ? RECORD_TABLE : RECORD_DIMENSION;
    next->count = node ? node->count : layout->size;
    next->stride = node ? node->stride : 0;
    next++;
    for (int64_t i = 0; i < child_count(node); i++)
        next = write_tree(child(node, i), next);
    return next;
}

void description_write(const struct layout *layout, void *description)
{
    write_tree(layout, description);
}

static struct layout read_tree(const struct record **next)
{
    const struct record *record = (*next)++;
    struct layout layout = {.size = record->count};
    if (record->kind == RECORD_DIMENSION) {
        layout = layout_repeat(read_tree(next), record->count, record->stride);
    } else if (record->kind == RECORD_TABLE) {
        struct layout_table table = {0};
        for (int64_t i = 0; i < record->count; i++)
            layout_table_add(&table, read_tree(next));
        layout = layout_table_finish(&table);
    }
    layout.offset += record->offset;
    return layout;
}

struct datatype *description_read(const void *description, int64_t extent)
{
    struct shape shape = shape_basic(extent, 1);
    shape.layout = read_tree(&(const struct record *){description});
    struct datatype *type = NULL;
    datatype_create(shape, NULL, 0, (struct recipe){0}, &type);
    return type;
}
