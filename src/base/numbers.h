/* A user's array of int or of 64-bit values, so that a call and its _c form share one body. */
#pragma once

#include <limits.h>

#include <mpi.h>

struct numbers {
    const void *values;
    bool wide;
};

#define NUMBERS(array) ((struct numbers){(array), sizeof(*(array)) == sizeof(int64_t)})

/* Likewise a place for results. */
struct results {
    void *values;
    bool wide;
};

#define RESULTS(array) ((struct results){(array), sizeof(*(array)) == sizeof(int64_t)})

/* As the standard asks, a value that an int cannot hold becomes MPI_UNDEFINED. */
static inline void results_put(struct results results, int64_t index, int64_t value)
{
    if (results.wide)
        ((int64_t *)results.values)[index] = value;
    else
        ((int *)results.values)[index] = value > INT_MAX ? MPI_UNDEFINED : (int)value;
}

static inline int64_t numbers_at(struct numbers numbers, int64_t index)
{
    return numbers.wide ? ((const int64_t *)numbers.values)[index]
                        : ((const int *)numbers.values)[index];
}
