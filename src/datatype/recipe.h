/* What each constructor makes of its arguments. */
#pragma once

#include "datatype/datatype.h"

/* Returns a reference of its own. */
typedef struct shape shape_fn(const struct datatype *type);

/* A struct has a part for each block, and any other type one. The caller releases the result. */
struct shape recipe_shape(const struct recipe *recipe, const struct datatype_part *parts,
                          shape_fn *shape_of);
