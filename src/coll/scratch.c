#include "coll/scratch.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/compiler.h"
#include "base/memory.h"

constexpr int64_t LEAST_KEPT = 64 * KIB;
constexpr int64_t MOST_KEPT = 32 * MIB; /* in all */

struct scratch {
    struct scratch *next;
    int64_t size;
    alignas(max_align_t) char bytes[];
};

static struct scratch *spares;

static void push(struct scratch **list, struct scratch *block)
{
    block->next = *list;
    *list = block;
}

/* One that is far larger would be missed by the request that it was made for. */
static struct scratch *take_spare(int64_t size)
{
    for (struct scratch **link = &spares, *spare; (spare = *link); link = &spare->next) {
        if (spare->size >= size && spare->size / 2 < size) {
            *link = spare->next;
            return spare;
        }
    }
    return NULL;
}

void *scratch_add(struct scratch **list, int64_t size)
{
    struct scratch *block = size >= LEAST_KEPT ? take_spare(size) : NULL;
    if (!block) {
        block = memory_alloc(1, sizeof *block + size);
        block->size = size;
    }
    push(list, block);
    return block->bytes;
}

void scratch_release(struct scratch *list)
{
    int64_t kept = 0;
    for (struct scratch *block; (block = list);) {
        list = block->next;
        if (block->size < LEAST_KEPT || kept + block->size > MOST_KEPT) {
            free(block);
            continue;
        }
        if (kept == 0)
            scratch_drop_spares();
        kept += block->size;
        push(&spares, block);
    }
}

void scratch_drop_spares(void)
{
    for (struct scratch *block; (block = spares); free(block))
        spares = block->next;
}
