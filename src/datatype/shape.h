/*
 * A layout with the bounds that MPI defines for it. Every datatype constructor is a composition of
 * the functions here, each of which takes over the references of the shapes that it is given.
 */
#pragma once

#include "datatype/layout.h"

struct bound {
    int64_t at;
    enum {
        BOUND_NONE,   /* the type is empty */
        BOUND_DATA,   /* follows from the data */
        BOUND_MARKED, /* set by resizing; overrides the data of every type built on it */
    } origin;
};

struct shape {
    struct layout layout;
    int64_t elements; /* basic ones */
    struct bound lower, upper;
    struct bound true_lower, true_upper;
    int alignment;
    bool overflowed; /* something exceeded 64 bits, and the rest is meaningless */
};

/* Shapes being joined in order. It starts zeroed. */
struct shape_list {
    struct shape sum;
    struct layout_table table;
};

static inline int64_t shape_extent(const struct shape *shape)
{
    return shape->upper.at - shape->lower.at;
}

struct shape shape_basic(int64_t size, int alignment);
struct shape shape_retain(struct shape shape);
void shape_release(struct shape shape);

/* Moves a shape, or spaces its copies, by `steps` times `unit` bytes. */
struct shape shape_shift(struct shape shape, int64_t steps, int64_t unit);
struct shape shape_repeat(struct shape shape, int64_t count, int64_t steps, int64_t unit);
struct shape shape_contiguous(struct shape shape, int64_t count);
struct shape shape_index(struct shape shape, const struct block_index *index);

/* Marks the bounds, with an extent of `steps` times `unit` bytes. */
struct shape shape_resize(struct shape shape, int64_t lower, int64_t steps, int64_t unit);

/* Rounds an unmarked extent up to the alignment, as a C compiler pads a struct. */
struct shape shape_pad(struct shape shape);

void shape_list_add(struct shape_list *list, struct shape shape);
struct shape shape_list_finish(struct shape_list *list);
