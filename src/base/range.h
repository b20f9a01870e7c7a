/* The bytes from `first` up to, but not including, `end`. */
#pragma once

#include "base/compiler.h"

struct range {
    int64_t first, end;
};

static inline int64_t range_size(struct range range)
{
    return range.end - range.first;
}

/* The least range that holds both. An empty one adds nothing. */
static inline struct range range_join(struct range a, struct range b)
{
    if (range_size(a) == 0 || range_size(b) == 0)
        return range_size(a) ? a : b;
    return (struct range){MIN(a.first, b.first), MAX(a.end, b.end)};
}
