/* A range of a layout's packed bytes, as a flat list of the places that hold them. */
#pragma once

#include "base/range.h"
#include "datatype/sweep.h"

/* `count` runs of `size` bytes each, `stride` bytes apart. */
struct comb {
    int64_t offset, size, stride, count;
};

/* Combs in packed order. It starts zeroed, and the owner frees `items`. */
struct combs {
    struct comb *items;
    size_t count, capacity;
};

/* Appends, and merges a run that continues the last comb. */
void combs_add(struct combs *combs, struct comb comb);

/* Appends the places of some packed bytes. The arguments are those of sweep(). */
void combs_collect(struct combs *combs, const struct layout *item, int64_t origin, int64_t stride,
                   int64_t from, int64_t length);

/* These take no comb with a negative stride. */
struct range combs_bounds(const struct combs *combs);
int64_t combs_runs(const struct combs *combs);

/* How many packed bytes come before the first that lies at or past `limit`. */
int64_t combs_size_below(const struct combs *combs, int64_t limit);

/* Moves the first `length` packed bytes. `image` holds the bytes from offset `first` on. */
void combs_sweep(const struct combs *combs, char *image, int64_t first, int64_t length,
                 char *packed, enum sweep_direction direction);
