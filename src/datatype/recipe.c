#include "datatype/recipe.h"

#include "datatype/array.h"

/* Gives back a constructor's arguments, in the order that it recorded them. */
struct reader {
    const struct recipe *recipe;
    int64_t used[RECIPE_LISTS];
};

static const int64_t *take_from(struct reader *reader, enum recipe_list list, int64_t count)
{
    reader->used[list] += count;
    return reader->recipe->lists[list].values + (reader->used[list] - count);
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

/* Of an indexed type or a struct. Items are `extent` bytes apart. */
static struct block_index take_index(struct reader *reader, int64_t extent)
{
    int combiner = reader->recipe->combiner;
    bool in_items = combiner == MPI_COMBINER_INDEXED || combiner == MPI_COMBINER_INDEXED_BLOCK;
    struct block_index index = {
        .count = take_one(reader, RECIPE_INTEGERS),
        .has_one_length =
            combiner == MPI_COMBINER_INDEXED_BLOCK || combiner == MPI_COMBINER_HINDEXED_BLOCK,
        .unit = in_items ? extent : 1,
    };
    if (index.count == 0)
        return index;
    index.lengths = take(reader, RECIPE_INTEGERS, index.has_one_length ? 1 : index.count);
    index.places = take(reader, in_items ? RECIPE_INTEGERS : RECIPE_ADDRESSES, index.count);
    return index;
}

static struct shape indexed(struct reader *reader, struct shape old)
{
    struct block_index index = take_index(reader, shape_extent(&old));
    return shape_index(old, &index);
}

static struct shape structure(struct reader *reader, const struct datatype_part *parts,
                              shape_fn *shape_of)
{
    struct block_index index = take_index(reader, 1);
    struct shape_list list = {};
    for (int64_t i = 0; i < index.count; i++) {
        struct shape block = shape_contiguous(shape_of(parts[i].type), index.lengths[i]);
        shape_list_add(&list, shape_shift(block, index.places[i], 1));
    }
    return shape_list_finish(&list);
}

static struct shape subarray(struct reader *reader, struct shape old)
{
    int ndims = (int)*take_from(reader, RECIPE_INTEGERS, 1);
    const int64_t *sizes = take(reader, RECIPE_INTEGERS, 3 * ndims);
    const int64_t *subsizes = sizes + ndims;
    const int64_t *starts = subsizes + ndims;
    int order = (int)*take_from(reader, RECIPE_INTEGERS, 1);
    return array_subarray(old, ndims, order, NUMBERS(sizes), NUMBERS(subsizes), NUMBERS(starts));
}

static struct shape darray(struct reader *reader, struct shape old)
{
    const int64_t *size_rank_ndims = take_from(reader, RECIPE_INTEGERS, 3);
    int ndims = (int)size_rank_ndims[2];
    const int64_t *gsizes = take(reader, RECIPE_INTEGERS, ndims);
    const int64_t *distribs = take_from(reader, RECIPE_INTEGERS, 3 * ndims);
    const int64_t *dargs = distribs + ndims;
    const int64_t *psizes = dargs + ndims;
    int order = (int)*take_from(reader, RECIPE_INTEGERS, 1);
    struct distribution how = {NUMBERS(gsizes), NUMBERS(distribs), NUMBERS(dargs), NUMBERS(psizes)};
    return array_darray(old, ndims, order, &how, (int)size_rank_ndims[1]);
}

static struct shape resized(struct reader *reader, struct shape old)
{
    const int64_t *bounds = take(reader, RECIPE_ADDRESSES, 2);
    return shape_resize(old, bounds[0], bounds[1], 1);
}

struct shape recipe_shape(const struct recipe *recipe, const struct datatype_part *parts,
                          shape_fn *shape_of)
{
    struct reader reader = {.recipe = recipe};
    switch (recipe->combiner) {
    case MPI_COMBINER_DUP:
        return shape_contiguous(shape_of(parts->type), 1);
    case MPI_COMBINER_CONTIGUOUS:
        return shape_contiguous(shape_of(parts->type), take_one(&reader, RECIPE_INTEGERS));
    case MPI_COMBINER_VECTOR:
    case MPI_COMBINER_HVECTOR:
        return vector(&reader, shape_of(parts->type), recipe->combiner == MPI_COMBINER_HVECTOR);
    case MPI_COMBINER_SUBARRAY:
        return subarray(&reader, shape_contiguous(shape_of(parts->type), 1));
    case MPI_COMBINER_DARRAY:
        return darray(&reader, shape_contiguous(shape_of(parts->type), 1));
    case MPI_COMBINER_RESIZED:
        return resized(&reader, shape_contiguous(shape_of(parts->type), 1));
    case MPI_COMBINER_STRUCT:
        return structure(&reader, parts, shape_of);
    default:
        return indexed(&reader, shape_of(parts->type));
    }
}
