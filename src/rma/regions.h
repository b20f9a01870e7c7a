/* The memory that is attached to a dynamic window. */
#pragma once

#include "base/range.h"
#include "datatype/buffer.h"

/* It starts zeroed. */
struct regions {
    struct range *spans; /* ascending, disjoint and not empty */
    size_t count, capacity;
    const void **empty; /* the bases of those with no bytes, which need no place in the order */
    size_t empty_count, empty_capacity;
};

int regions_attach(struct regions *regions, const void *base, int64_t size);
int regions_detach(struct regions *regions, const void *base);
void regions_clear(struct regions *regions);

/* Whether every byte of `buffer`, which lies within `span`, is attached. Its gaps need not be. */
bool regions_hold(const struct regions *regions, const struct buffer *buffer, struct range span);

/* Describes an access that `rank` did not hold, and returns its error. */
COLD int regions_explain_refusal(int rank, struct range span);
