/* What kind of memory a pointer leads to. Asking never loads or initializes CUDA. */
#pragma once

#include "cuda/driver.h"
#include "cuda/watch.h"

enum memory_kind {
    MEMORY_HOST,    /* pageable: kernels cannot reach it */
    MEMORY_PINNED,  /* the CPU and kernels both can */
    MEMORY_MANAGED, /* likewise, but its pages migrate */
    MEMORY_DEVICE,  /* the CPU cannot */
};

struct cuda_memory {
    enum memory_kind kind;
    int device;           /* the ordinal */
    cuda_context context; /* NULL for MEMORY_HOST alone */
};

struct cuda_memory cuda_memory_query(const void *pointer);

static inline struct cuda_memory cuda_memory_of(const void *pointer)
{
    return cuda_may_be_loaded() ? cuda_memory_query(pointer)
                                : (struct cuda_memory){.kind = MEMORY_HOST};
}
