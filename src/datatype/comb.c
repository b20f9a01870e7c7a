#include "datatype/comb.h"

#include "base/compiler.h"
#include "base/memory.h"

static bool absorb(struct comb *last, struct comb run)
{
    int64_t distance = run.offset - last->offset;
    if (last->count == 1 && distance == last->size) {
        last->size += run.size;
        return true;
    }
    if (last->count == 1 && distance > 0)
        last->stride = distance;
    if (run.size != last->size || distance != last->count * last->stride)
        return false;
    last->count++;
    return true;
}

void combs_add(struct combs *combs, struct comb comb)
{
    if (comb.count == 1 || comb.stride == comb.size)
        comb = (struct comb){comb.offset, comb.size * comb.count, 0, 1};
    if (comb.count == 1 && combs->count && absorb(&combs->items[combs->count - 1], comb))
        return;
    combs->items = memory_grow(combs->items, &combs->capacity, combs->count + 1, sizeof comb);
    combs->items[combs->count++] = comb;
}

static void collect_within(struct combs *combs, const struct layout *item, int64_t origin,
                           int64_t from, int64_t length)
{
    const struct layout_node *node = item->node;
    origin += item->offset;
    if (!node) {
        combs_add(combs, (struct comb){origin + from, length, 0, 1});
    } else if (!node->entries) {
        combs_collect(combs, &node->item, origin, node->stride, from, length);
    } else {
        const struct layout_entry *entry = layout_entry_holding(node, from);
        for (from -= entry->start; length > 0; entry++, from = 0) {
            int64_t taken = MIN(length, entry->layout.size - from);
            collect_within(combs, &entry->layout, origin, from, taken);
            length -= taken;
        }
    }
}

void combs_collect(struct combs *combs, const struct layout *item, int64_t origin, int64_t stride,
                   int64_t from, int64_t length)
{
    while (length > 0) {
        int64_t place = origin + from / item->size * stride;
        int64_t skipped = from % item->size;
        int64_t taken = MIN(length, item->size - skipped);
        if (!item->node && taken == item->size) {
            int64_t count = length / item->size;
            combs_add(combs, (struct comb){place + item->offset, item->size, stride, count});
            taken *= count;
        } else {
            collect_within(combs, item, place, skipped, taken);
        }
        from += taken;
        length -= taken;
    }
}

static int64_t end_of(const struct comb *comb)
{
    return comb->offset + (comb->count - 1) * comb->stride + comb->size;
}

struct range combs_bounds(const struct combs *combs)
{
    struct range bounds = {0};
    for (size_t i = 0; i < combs->count; i++)
        bounds =
            range_join(bounds, (struct range){combs->items[i].offset, end_of(&combs->items[i])});
    return bounds;
}

int64_t combs_runs(const struct combs *combs)
{
    int64_t runs = 0;
    for (size_t i = 0; i < combs->count; i++)
        runs += combs->items[i].count;
    return runs;
}

int64_t combs_size_below(const struct combs *combs, int64_t limit)
{
    int64_t size = 0;
    for (size_t i = 0; i < combs->count; i++) {
        const struct comb *comb = &combs->items[i];
        if (end_of(comb) > limit) {
            int64_t room = limit - comb->offset;
            int64_t whole = room >= comb->size ? (room - comb->size) / comb->stride + 1 : 0;
            return size + whole * comb->size + MAX(room - whole * comb->stride, 0);
        }
        size += comb->size * comb->count;
    }
    return size;
}

void combs_sweep(const struct combs *combs, char *image, int64_t first, int64_t length,
                 char *packed, enum sweep_direction direction)
{
    for (const struct comb *comb = combs->items; length > 0; comb++) {
        int64_t taken = MIN(length, comb->size * comb->count);
        sweep(&(struct layout){.size = comb->size}, (uintptr_t)image + (comb->offset - first),
              comb->stride, 0, taken, packed, direction);
        packed += taken;
        length -= taken;
    }
}
