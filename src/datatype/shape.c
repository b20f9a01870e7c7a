#include "datatype/shape.h"

#include "base/compiler.h"

/* Far beyond any address, yet the difference of two such values still fits. */
#define LIMIT (INT64_MAX / 2)

static int64_t checked(struct shape *shape, __int128 value)
{
    if (value >= -LIMIT && value <= LIMIT)
        return (int64_t)value;
    shape->overflowed = true;
    return 0;
}

static int64_t add(struct shape *shape, int64_t a, int64_t b)
{
    return checked(shape, (__int128)a + b);
}

static int64_t multiply(struct shape *shape, int64_t a, int64_t b)
{
    return checked(shape, (__int128)a * b);
}

struct shape shape_basic(int64_t size, int alignment)
{
    struct bound lower = {0, BOUND_DATA};
    struct bound upper = {size, BOUND_DATA};
    return (struct shape){{.size = size}, 1, lower, upper, lower, upper, alignment, false};
}

struct shape shape_retain(struct shape shape)
{
    layout_retain(shape.layout);
    return shape;
}

void shape_release(struct shape shape)
{
    layout_release(shape.layout);
}

static void move_bound(struct shape *shape, struct bound *bound, int64_t bytes)
{
    if (bound->origin != BOUND_NONE)
        bound->at = add(shape, bound->at, bytes);
}

static void move_bounds(struct shape *shape, int64_t lower_by, int64_t upper_by)
{
    move_bound(shape, &shape->lower, lower_by);
    move_bound(shape, &shape->true_lower, lower_by);
    move_bound(shape, &shape->upper, upper_by);
    move_bound(shape, &shape->true_upper, upper_by);
}

struct shape shape_shift(struct shape shape, int64_t steps, int64_t unit)
{
    if (shape.lower.origin == BOUND_NONE && shape.upper.origin == BOUND_NONE)
        return shape; /* programs leave the displacement of an empty block unset */
    int64_t bytes = multiply(&shape, steps, unit);
    move_bounds(&shape, bytes, bytes);
    shape.layout.offset = add(&shape, shape.layout.offset, bytes);
    return shape;
}

struct shape shape_repeat(struct shape shape, int64_t count, int64_t steps, int64_t unit)
{
    if (count == 0) {
        shape_release(shape);
        return (struct shape){0};
    }
    int64_t stride = multiply(&shape, steps, unit);
    int64_t span = multiply(&shape, count - 1, stride);
    move_bounds(&shape, MIN(span, 0), MAX(span, 0));
    shape.elements = multiply(&shape, shape.elements, count);
    multiply(&shape, shape.layout.size, count);
    if (!shape.overflowed)
        shape.layout = layout_repeat(shape.layout, count, stride);
    return shape;
}

struct shape shape_contiguous(struct shape shape, int64_t count)
{
    return shape_repeat(shape, count, 1, shape_extent(&shape));
}

/* Mesh codes have millions of blocks, so only the outermost ones go into the bounds. */
struct shape shape_index(struct shape shape, const struct block_index *index)
{
    int64_t stride = shape_extent(&shape);
    __int128 items = 0, lowest = 0, highest = 0;
    for (int64_t i = 0; i < index->count; i++) {
        int64_t length = block_index_length(index, i);
        if (length == 0)
            continue;
        __int128 first = (__int128)index->places[i] * index->unit;
        __int128 last = first + (__int128)(length - 1) * stride;
        lowest = MIN(items ? lowest : first, MIN(first, last));
        highest = MAX(items ? highest : first, MAX(first, last));
        items += length;
    }
    if (items == 0 || shape.lower.origin == BOUND_NONE)
        return shape_contiguous(shape, 0);
    int64_t lower_by = checked(&shape, lowest), upper_by = checked(&shape, highest);
    move_bounds(&shape, lower_by, upper_by);
    int64_t count = checked(&shape, items);
    shape.elements = multiply(&shape, shape.elements, count);
    multiply(&shape, shape.layout.size, count);
    if (!shape.overflowed)
        shape.layout = layout_index(shape.layout, stride, index);
    return shape;
}

struct shape shape_resize(struct shape shape, int64_t lower, int64_t steps, int64_t unit)
{
    shape.lower = (struct bound){checked(&shape, lower), BOUND_MARKED};
    shape.upper = (struct bound){add(&shape, lower, multiply(&shape, steps, unit)), BOUND_MARKED};
    return shape;
}

struct shape shape_pad(struct shape shape)
{
    int64_t excess = shape.alignment ? shape_extent(&shape) % shape.alignment : 0;
    if (shape.upper.origin == BOUND_DATA && excess > 0)
        shape.upper.at = add(&shape, shape.upper.at, shape.alignment - excess);
    return shape;
}

/* `outward` is -1 for a lower bound and 1 for an upper one. */
static void widen(struct bound *bound, struct bound other, int outward)
{
    if (other.origin > bound->origin ||
        (other.origin == bound->origin && (other.at - bound->at) * outward > 0))
        *bound = other;
}

void shape_list_add(struct shape_list *list, struct shape shape)
{
    struct shape *sum = &list->sum;
    widen(&sum->lower, shape.lower, -1);
    widen(&sum->true_lower, shape.true_lower, -1);
    widen(&sum->upper, shape.upper, 1);
    widen(&sum->true_upper, shape.true_upper, 1);
    sum->elements = add(sum, sum->elements, shape.elements);
    sum->alignment = MAX(sum->alignment, shape.alignment);
    add(sum, list->table.size, shape.layout.size);
    sum->overflowed |= shape.overflowed;
    if (sum->overflowed)
        shape_release(shape);
    else
        layout_table_add(&list->table, shape.layout);
}

struct shape shape_list_finish(struct shape_list *list)
{
    list->sum.layout = layout_table_finish(&list->table);
    return list->sum;
}
