#include "datatype/external32_shape.h"

#include "datatype/basic.h"
#include "datatype/recipe.h"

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
    return type->permanent ? predefined(type)
                           : recipe_shape(&type->recipe, type->parts, external32_shape);
}
