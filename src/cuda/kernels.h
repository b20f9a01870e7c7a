/* The library's GPU kernels. Every argument is a 64-bit number. */
#pragma once

#include "cuda/context.h"

enum cuda_kernel {
    /* (records, origin, from, width, packed, unpacks): each item is `width` packed bytes. */
    CUDA_SWEEP,

    /*
     * (to, from, width, awaited, turn, raised, after): each item is `width` bytes. It first waits
     * for the flag at `awaited` to be `turn`, and last sets the one at `raised` to `after`; either
     * address may be 0. A flag is 32 bits, and is followed by 32 that are 0 between kernels.
     */
    CUDA_COPY,

    /* (out, left, right, operation): each item is one element. */
    CUDA_COMBINE_S8,
    CUDA_COMBINE_S16,
    CUDA_COMBINE_S32,
    CUDA_COMBINE_S64,
    CUDA_COMBINE_U8,
    CUDA_COMBINE_U16,
    CUDA_COMBINE_U32,
    CUDA_COMBINE_U64,
    CUDA_COMBINE_F32,
    CUDA_COMBINE_F64,
    CUDA_KERNELS,
};

/* The `width` for items whose addresses and sizes, or-ed together, are `spacings`. */
static inline int64_t cuda_widest_move(uint64_t spacings)
{
    return INT64_C(1) << __builtin_ctzll(spacings | 16);
}

/* Each has an item of its own, until the GPU is full. */
#define CUDA_BLOCK_THREADS 256

/*
 * A layout as the sweep reads it, from the first record on. A record's parts are consecutive
 * records. A dimension has one, which repeats at `stride`; a table has several; a block has none.
 */
struct cuda_record {
    int64_t offset; /* in memory, from the parent's origin */
    int64_t size;   /* packed */
    int64_t start;  /* the packed size of the parent's parts before it */
    int64_t first_part;
    int64_t part_count;
    int64_t stride;
};

/* Macros, so that the kernels' text can use them. Those after CUDA_MAX take integers alone. */
#define CUDA_SUM 1
#define CUDA_PROD 2
#define CUDA_MIN 3
#define CUDA_MAX 4
#define CUDA_BAND 5
#define CUDA_BOR 6
#define CUDA_BXOR 7
#define CUDA_LAND 8
#define CUDA_LOR 9
#define CUDA_LXOR 10

/* Loads all of them into the scope's context, unless they are there. */
int cuda_kernels_load(const struct cuda_scope *scope);

struct cuda_arguments {
    uint64_t values[7];
};

/* Runs the kernel on each of `items`. */
int cuda_kernel_launch(const struct cuda_scope *scope, enum cuda_kernel kernel, int64_t items,
                       struct cuda_arguments arguments, cuda_stream stream);
