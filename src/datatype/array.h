/* The shapes of pieces of a many-dimensional array, built from the fastest dimension outwards. */
#pragma once

#include "base/numbers.h"
#include "datatype/shape.h"

/* The arrays of MPI_Type_create_darray. */
struct distribution {
    struct numbers gsizes, distribs, dargs, psizes;
};

struct shape array_subarray(struct shape item, int ndims, int order, struct numbers sizes,
                            struct numbers subsizes, struct numbers starts);
struct shape array_darray(struct shape item, int ndims, int order, const struct distribution *how,
                          int rank);

/* The fewest items in a row that a process may be dealt, which is also the default. */
int64_t array_least_block(int64_t gsize, int distrib, int psize);
