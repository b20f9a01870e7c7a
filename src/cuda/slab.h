/*
 * Memory for messages, carved from slabs that other processes can map. It is never given back to
 * CUDA, since freeing waits for every stream. All calls here are made in the memory's context.
 */
#pragma once

#include "cuda/driver.h"

#define SLAB_SIZE (2 * MIB)
#define SLAB_FLAG_SPACING 32 /* of the words that streams wait on */

/* What another process needs to map a piece of our device memory. */
struct slab_place {
    bool exported; /* otherwise it cannot */
    struct cuda_ipc_handle slab;
    int64_t offset;
};

/* A zeroed one is used up. */
struct slab {
    char *start;
    int64_t size;
    struct slab_place next;
};

/* In pinned memory if `pinned`, and otherwise on the device. */
int slab_allocate(struct slab *slab, bool pinned, int64_t size);

static inline bool slab_has_room(const struct slab *slab, int64_t size)
{
    return slab->next.offset + size <= slab->size;
}

/* From `slab`, which is renewed if it has no room. A large piece is a slab of its own. */
int slab_carve(struct slab *slab, bool pinned, int64_t size, char **start,
               struct slab_place *place);

/* Finds another process's piece. The mapping of its slab is kept in the context's list. */
struct slab_mapping;
int slab_map(struct slab_mapping **mappings, const struct slab_place *place, char **start);
