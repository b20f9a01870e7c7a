#include "io/aggregator.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

void aggregator_release(const struct aggregator *aggregator)
{
    free(aggregator->image);
    free(aggregator->runs.items);
}

/* Makes room for all the bundles' offsets, and returns them. */
static struct range prepare(struct aggregator *aggregator, const struct bundle *bundles, int count,
                            bool writes)
{
    struct range bounds = {0};
    for (int i = 0; i < count; i++)
        bounds = range_join(bounds, combs_bounds(&bundles[i].combs));
    int64_t size = range_size(bounds);
    if (size <= aggregator->capacity)
        return bounds;
    free(aggregator->image);
    aggregator->image = memory_alloc(writes ? 3 : 1, size);
    aggregator->capacity = size;
    if (writes) {
        aggregator->coverage = aggregator->image + size;
        aggregator->ones = memset(aggregator->coverage + size, 1, size);
    }
    return bounds;
}

int aggregator_read(struct aggregator *aggregator, const struct disk *disk,
                    const struct bundle *bundles, int count)
{
    struct range bounds = prepare(aggregator, bundles, count, false);
    int64_t got;
    int error = disk_read(disk, bounds.first, range_size(bounds), aggregator->image, &got);
    if (got < range_size(bounds)) {
        memset(aggregator->image + got, 0, range_size(bounds) - got);
        if (!error)
            error = error_set(MPI_ERR_IO, "\"%.256s\" shrank while it was being read", disk->name);
    }
    for (const struct bundle *bundle = bundles; bundle < bundles + count; bundle++)
        combs_sweep(&bundle->combs, aggregator->image, bounds.first, bundle->size, bundle->data,
                    SWEEP_PACK);
    return error;
}

static int64_t find(const char *bytes, int value, int64_t from, int64_t end)
{
    const char *found = memchr(bytes + from, value, end - from);
    return found ? found - bytes : end;
}

/* Lists the runs that were given, and packs them at the start of the image. Returns their size. */
static int64_t squeeze_out_gaps(struct aggregator *aggregator, struct range bounds)
{
    int64_t span = range_size(bounds);
    int64_t size = 0;
    aggregator->runs.count = 0;
    for (int64_t first = 0; first < span;) {
        int64_t end = find(aggregator->coverage, 0, first, span);
        combs_add(&aggregator->runs, (struct comb){bounds.first + first, end - first, 0, 1});
        if (first > size)
            memmove(aggregator->image + size, aggregator->image + first, end - first);
        size += end - first;
        first = find(aggregator->coverage, 1, end, span);
    }
    return size;
}

int aggregator_write(struct aggregator *aggregator, const struct disk *disk,
                     const struct bundle *bundles, int count)
{
    struct range bounds = prepare(aggregator, bundles, count, true);
    if (range_size(bounds) == 0)
        return MPI_SUCCESS;
    memset(aggregator->coverage, 0, range_size(bounds));
    for (const struct bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        combs_sweep(&bundle->combs, aggregator->image, bounds.first, bundle->size, bundle->data,
                    SWEEP_UNPACK);
        combs_sweep(&bundle->combs, aggregator->coverage, bounds.first, bundle->size,
                    aggregator->ones, SWEEP_UNPACK);
    }
    int64_t size = squeeze_out_gaps(aggregator, bounds);
    return disk_scatter(disk, &aggregator->runs, size, aggregator->image);
}
