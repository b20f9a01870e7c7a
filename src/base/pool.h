/* Spent objects of one size, kept for reuse up to a number that costs little memory. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "base/memory.h"

#define POOL_MAX_SPARES 4096

/* It starts zeroed. */
struct pool {
    void *spares; /* each begins with a pointer to the next */
    int count;
};

/* As malloc. */
static inline void *pool_take(struct pool *pool, size_t size)
{
    void *spare = pool->spares;
    if (unlikely(!spare))
        return memory_alloc(1, size);
    memcpy(&pool->spares, spare, sizeof pool->spares);
    pool->count--;
    return spare;
}

static inline void pool_give_back(struct pool *pool, void *object)
{
    if (unlikely(pool->count == POOL_MAX_SPARES)) {
        free(object);
        return;
    }
    memcpy(object, &pool->spares, sizeof pool->spares);
    pool->spares = object;
    pool->count++;
}

static inline void pool_empty(struct pool *pool)
{
    while (pool->spares)
        free(pool_take(pool, 0));
}
