#include "datatype/survey.h"

#include "base/compiler.h"

static struct survey shifted(struct survey survey, int64_t bytes)
{
    survey.first += bytes;
    survey.last += bytes;
    survey.end += bytes;
    return survey;
}

static struct survey joined(struct survey a, struct survey b)
{
    return (struct survey){
        .runs = a.runs + b.runs,
        .first = a.first,
        .last = b.last,
        .end = MAX(a.end, b.end),
        .goes_back = a.goes_back || b.goes_back || b.first < a.last,
        .overlaps = a.overlaps || b.overlaps || b.first < a.end,
    };
}

static struct survey survey_node(const struct layout_node *node)
{
    if (node->entries) {
        struct survey whole = survey_layout(&node->entries[0].layout);
        for (int64_t i = 1; i < node->count; i++)
            whole = joined(whole, survey_layout(&node->entries[i].layout));
        return whole;
    }
    /* The first two items show the order of all. */
    struct survey item = survey_layout(&node->item);
    struct survey whole = joined(item, shifted(item, node->stride));
    whole = joined(whole, (struct survey){.first = MAX(whole.last, whole.end),
                                          .last = item.last + (node->count - 1) * node->stride,
                                          .end = item.end + (node->count - 1) * node->stride});
    whole.runs = item.runs * node->count;
    return whole;
}

struct survey survey_layout(const struct layout *layout)
{
    struct survey block = {.runs = layout->size > 0, .end = layout->size};
    return shifted(layout->node ? survey_node(layout->node) : block, layout->offset);
}

struct range survey_run_at(const struct layout *item, int64_t stride, int64_t byte)
{
    for (int64_t origin = 0;;) {
        origin += byte / item->size * stride + item->offset;
        byte %= item->size;
        const struct layout_node *node = item->node;
        if (!node)
            return (struct range){origin + byte, origin + item->size};
        const struct layout_entry *entry = node->entries ? layout_entry_holding(node, byte) : NULL;
        byte -= entry ? entry->start : 0;
        item = entry ? &entry->layout : &node->item;
        stride = entry ? 0 : node->stride;
    }
}
