#include "datatype/datatype.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "datatype/device_sweep.h"

void recipe_add(struct recipe *recipe, enum recipe_list list, struct numbers numbers, int64_t count)
{
    size_t used = recipe->lists[list].count;
    int64_t *values = memory_grow(recipe->lists[list].values, &recipe->lists[list].capacity,
                                  used + count, sizeof *values);
    for (int64_t i = 0; i < count; i++)
        values[used + i] = numbers_at(numbers, i);
    recipe->lists[list].values = values;
    recipe->lists[list].count += count;
}

void datatype_set_shape(struct datatype *type, struct shape shape)
{
    type->shape = shape_pad(shape);
    type->extent = shape_extent(&type->shape);
    int64_t size = datatype_size(type);
    type->dense = !shape.layout.node && (size == type->extent || size == 0);
    int64_t footprint = MAX(size, labs(type->extent));
    type->max_count = footprint > 0 ? INT64_MAX / 2 / footprint : INT64_MAX;
}

int datatype_create(struct shape shape, const struct datatype_part *parts, int64_t part_count,
                    struct recipe recipe, struct datatype **created)
{
    struct datatype *type = memory_alloc(1, sizeof *type);
    *type = (struct datatype){
        .handle = handle_open(HANDLE_DATATYPE, type),
        .parts = memory_copy(parts, part_count, sizeof *parts),
        .part_count = part_count,
        .recipe = recipe,
    };
    datatype_set_shape(type, shape);
    for (int64_t i = 0; i < part_count; i++) {
        datatype_retain(parts[i].type);
        type->depth = MAX(type->depth, parts[i].type->depth + 1);
    }

    int error = MPI_SUCCESS;
    if (type->shape.overflowed)
        error = error_set(MPI_ERR_ARG, "the new type's size or extent would not fit in 63 bits");
    else if (type->depth > DATATYPE_MAX_DEPTH)
        error = error_set(MPI_ERR_TYPE, "datatypes nest at most %d deep", DATATYPE_MAX_DEPTH);
    if (error) {
        datatype_destroy(type);
        return error;
    }
    datatype_share(type);
    *created = type;
    return MPI_SUCCESS;
}

void datatype_destroy(struct datatype *type)
{
    handle_close(type->handle);
    device_layout_release(type->on_device);
    shape_release(type->shape);
    for (int64_t i = 0; i < type->part_count; i++)
        datatype_release(type->parts[i].type);
    free(type->parts);
    for (int list = 0; list < RECIPE_LISTS; list++)
        free(type->recipe.lists[list].values);
    free(type);
}

MPI_Datatype datatype_share(struct datatype *type)
{
    if (!type->permanent)
        datatype_retain(type)->user_refs++;
    return type->handle;
}

int datatype_unshare(struct datatype *type)
{
    if (type->permanent)
        return MPI_SUCCESS;
    int error =
        type->user_refs == 1 ? attributes_clear(&type->attributes, type->handle) : MPI_SUCCESS;
    if (error)
        return error;
    if (--type->user_refs == 0)
        type->committed = false; /* so that one test turns it away from communication */
    datatype_release(type);
    return MPI_SUCCESS;
}

const char *datatype_label(const struct datatype *type)
{
    return type->name[0] ? type->name : "a derived type";
}
