/* The memory that is attached to a dynamic window. */
#pragma once

#include "datatype/buffer.h"

/* The bytes from `low` up to, and without, `high`. */
struct span {
    int64_t low, high;
};

static inline bool span_is_empty(struct span span)
{
    return span.low == span.high;
}

/* It starts zeroed. */
struct regions {
    struct span *spans; /* ascending, disjoint and not empty */
    size_t count, capacity;
    size_t empty_count; /* of regions with no bytes, which need no place in the order */
};

int regions_attach(struct regions *regions, const void *base, int64_t size);
int regions_detach(struct regions *regions, const void *base);
void regions_clear(struct regions *regions);

/* Whether every byte of `buffer`, which lies within `span`, is attached. Its gaps need not be. */
bool regions_hold(const struct regions *regions, const struct buffer *buffer, struct span span);

/* Describes an access that `rank` did not hold, and returns its error. */
COLD int regions_explain_refusal(int rank, struct span span);
