#include "datatype/external32_shape.h"

#include "datatype/array.h"
#include "datatype/basic.h"

/* Gives back a constructor's arguments, in the order that it recorded them. */
struct reader {
    const struct recipe *recipe;
    int64_t used[RECIPE_LISTS];
};

static const int64_t *take_from(struct reader *reader, enum recipe_list list, int64_t count)
{
    reader->used[list] += count;
    return count ? reader->recipe->lists[list].values + (reader->used[list] - count) : NULL;
}

/* For the arguments that a _c form widens. */
static const int64_t *take(struct reader *reader, enum recipe_list list, int64_t count)
{
    bool large = reader->recipe->lists[RECIPE_LARGE_COUNTS].count;
    return take_from(reader, large ? RECIPE_LARGE_COUNTS : list, count);
}

static int64_t take_one(struct reader *reader, enum recipe_list list)
{
    return *take(reader, list, 1);
}

static struct shape vector(struct reader *reader, struct shape old, bool in_bytes)
{
    int64_t count = take_one(reader, RECIPE_INTEGERS);
    int64_t length = take_one(reader, RECIPE_INTEGERS);
    int64_t stride = take_one(reader, in_bytes ? RECIPE_ADDRESSES : RECIPE_INTEGERS);
    int64_t unit = in_bytes ? 1 : shape_extent(&old);
    return shape_repeat(shape_contiguous(old, length), count, stride, unit);
}

/* An indexed type or a struct. */
static struct shape blocks(struct reader *reader, const struct datatype *type)
{
    int combiner = type->recipe.combiner;
    bool in_items = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
    bool uniform =
        combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK;
    int64_t count = take_one(reader, RECIPE_INTEGERS);
    const int64_t *lengths = take(reader, RECIPE_INTEGERS, uniform ? 1 : count);
    const int64_t *places = take(reader, in_items ? RECIPE_INTEGERS : RECIPE_ADDRESSES, count);
    struct shape_list list = {0};
    struct shape old = {0};
    for (int64_t i = 0; i < count; i++) {
        if (i < type->part_count) {
            shape_release(old);
            old = external32_shape(type->parts[i].type);
        }
        struct shape block = shape_contiguous(shape_retain(old), lengths[uniform ? 0 : i]);
        shape_list_add(&list, shape_shift(block, places[i], in_items ? shape_extent(&old) : 1));
    }
    shape_release(old);
    return shape_list_finish(&list);
}

static struct shape subarray(struct reader *reader, struct shape shape)
{
    int64_t ndims = *take_from(reader, RECIPE_INTEGERS, 1);
    const int64_t *sizes = take(reader, RECIPE_INTEGERS, ndims);
    const int64_t *subsizes = take(reader, RECIPE_INTEGERS, ndims);
    const int64_t *starts = take(reader, RECIPE_INTEGERS, ndims);
    bool c_order = *take_from(reader, RECIPE_INTEGERS, 1) == MPI_ORDER_C;
    for (int64_t step = 0; step < ndims; step++) {
        int64_t i = c_order ? ndims - 1 - step : step;
        shape = array_section(shape, sizes[i], starts[i], subsizes[i]);
    }
    return shape;
}

static int64_t dealt_at_once(int64_t gsize, int64_t distrib, int64_t darg, int64_t psize)
{
    if (distrib == MPI_DISTRIBUTE_NONE)
        return gsize;
    if (darg != MPI_DISTRIBUTE_DFLT_DARG)
        return darg;
    return distrib == MPI_DISTRIBUTE_BLOCK ? (gsize - 1) / psize + 1 : 1;
}

static struct shape darray(struct reader *reader, struct shape shape)
{
    const int64_t *grid = take_from(reader, RECIPE_INTEGERS, 3);
    int64_t rank = grid[1];
    int64_t ndims = grid[2];
    const int64_t *gsizes = take(reader, RECIPE_INTEGERS, ndims);
    const int64_t *distribs = take_from(reader, RECIPE_INTEGERS, ndims);
    const int64_t *dargs = take_from(reader, RECIPE_INTEGERS, ndims);
    const int64_t *psizes = take_from(reader, RECIPE_INTEGERS, ndims);
    bool c_order = *take_from(reader, RECIPE_INTEGERS, 1) == MPI_ORDER_C;
    for (int64_t step = 0; step < ndims; step++) {
        int64_t i = c_order ? ndims - 1 - step : step;
        int64_t place = rank;
        for (int64_t later = i + 1; later < ndims; later++)
            place /= psizes[later];
        int64_t block = dealt_at_once(gsizes[i], distribs[i], dargs[i], psizes[i]);
        shape = array_share(shape, gsizes[i], block, (int)(place % psizes[i]), (int)psizes[i]);
    }
    return shape;
}

static struct shape resized(struct reader *reader, struct shape old)
{
    const int64_t *bounds = take(reader, RECIPE_ADDRESSES, 2);
    return shape_resize(old, bounds[0], bounds[1], 1);
}

static struct shape predefined(const struct datatype *type)
{
    if (datatype_size(type) == 0)
        return shape_retain(type->shape);
    if (type->part_count < 2)
        return shape_basic(type->basic->external_size, 1);
    struct shape value = external32_shape(type->parts[0].type);
    struct shape index = external32_shape(type->parts[1].type);
    struct shape_list pair = {0};
    shape_list_add(&pair, value);
    shape_list_add(&pair, shape_shift(index, 1, shape_extent(&value)));
    return shape_list_finish(&pair);
}

struct shape external32_shape(const struct datatype *type)
{
    struct reader reader = {.recipe = &type->recipe};
    int combiner = type->recipe.combiner;
    if (type->permanent)
        return predefined(type);
    switch (combiner) {
    case MPI_COMBINER_DUP:
        return external32_shape(type->parts->type);
    case MPI_COMBINER_CONTIGUOUS:
        return shape_contiguous(external32_shape(type->parts->type),
                                take_one(&reader, RECIPE_INTEGERS));
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return vector(&reader, external32_shape(type->parts->type),
                      combiner == MPI_COMBINER_HVECTOR);
    case MPI_COMBINER_SUBARRAY:
        return subarray(&reader, external32_shape(type->parts->type));
    case MPI_COMBINER_DARRAY:
        return darray(&reader, external32_shape(type->parts->type));
    case MPI_COMBINER_RESIZED:
        return resized(&reader, external32_shape(type->parts->type));
    default:
        return blocks(&reader, type);
    }
}
