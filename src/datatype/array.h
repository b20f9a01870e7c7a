/* The shapes of pieces of a many-dimensional array, built from the fastest dimension outwards. */
#pragma once

#include "datatype/shape.h"

/* Of a row of `size` items, the `count` from `first` on. The extent is that of the whole row. */
struct shape array_section(struct shape item, int64_t size, int64_t first, int64_t count);

/* The share of one `owner` when a row is dealt out to `owners`, `block` items at a time. */
struct shape array_share(struct shape item, int64_t size, int64_t block, int owner, int owners);
