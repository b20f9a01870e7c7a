#include "rma/regions.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"

/* The index of the first region that ends after `address`. */
static size_t first_beyond(const struct regions *regions, int64_t address)
{
    size_t low = 0;
    for (size_t high = regions->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (regions->spans[middle].end > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

int regions_attach(struct regions *regions, const void *base, int64_t size)
{
    if (size == 0) {
        regions->empty = memory_grow(regions->empty, &regions->empty_capacity,
                                     regions->empty_count + 1, sizeof *regions->empty);
        regions->empty[regions->empty_count++] = base;
        return MPI_SUCCESS;
    }
    struct range span = {.first = (intptr_t)base};
    if (ckd_add(&span.end, span.first, size))
        return error_set(MPI_ERR_SIZE, "size = %" PRId64 " is more than any memory holds", size);
    size_t at = first_beyond(regions, span.first);
    if (at < regions->count && regions->spans[at].first < span.end)
        return error_set(MPI_ERR_RMA_ATTACH,
                         "base = %p with size = %" PRId64
                         " overlaps the memory attached at %#" PRIx64,
                         base, size, regions->spans[at].first);
    regions->spans =
        memory_grow(regions->spans, &regions->capacity, regions->count + 1, sizeof span);
    memmove(&regions->spans[at + 1], &regions->spans[at], (regions->count++ - at) * sizeof span);
    regions->spans[at] = span;
    return MPI_SUCCESS;
}

static bool detach_empty(struct regions *regions, const void *base)
{
    for (size_t i = regions->empty_count; i--;) {
        if (regions->empty[i] == base) {
            regions->empty[i] = regions->empty[--regions->empty_count];
            return true;
        }
    }
    return false;
}

int regions_detach(struct regions *regions, const void *base)
{
    size_t at = first_beyond(regions, (intptr_t)base);
    if (at < regions->count && regions->spans[at].first == (intptr_t)base)
        memmove(&regions->spans[at], &regions->spans[at + 1],
                (--regions->count - at) * sizeof *regions->spans);
    else if (!detach_empty(regions, base))
        return error_set(MPI_ERR_BASE, "base = %p is not the start of attached memory", base);
    return MPI_SUCCESS;
}

void regions_clear(struct regions *regions)
{
    free(regions->spans);
    free(regions->empty);
    *regions = (struct regions){0};
}

/* A span may run through regions that adjoin. */
static bool hold_span(const struct regions *regions, struct range span)
{
    for (size_t at = first_beyond(regions, span.first); span.first < span.end; at++) {
        if (at == regions->count || regions->spans[at].first > span.first)
            return false;
        span.first = regions->spans[at].end;
    }
    return true;
}

static bool hold_layout(const struct regions *regions, const struct layout *layout, int64_t origin)
{
    const struct layout_node *node = layout->node;
    origin += layout->offset;
    if (!node)
        return hold_span(regions, (struct range){origin, origin + layout->size});
    for (int64_t i = 0; i < node->count; i++)
        if (!hold_layout(regions, node->entries ? &node->entries[i].layout : &node->item,
                         origin + i * node->stride))
            return false;
    return true;
}

bool regions_hold(const struct regions *regions, const struct buffer *buffer, struct range span)
{
    if (hold_span(regions, span))
        return true;
    for (int64_t i = 0; i < buffer->count; i++)
        if (!hold_layout(regions, &buffer->type->shape.layout,
                         (intptr_t)buffer_slice(buffer, i, 1).base))
            return false;
    return true;
}

int regions_explain_refusal(int rank, struct range span)
{
    return error_set(MPI_ERR_RMA_RANGE,
                     "an access to the %" PRId64 " bytes at %#" PRIx64
                     " was not made, because rank %d has not attached them all",
                     range_size(span), span.first, rank);
}
