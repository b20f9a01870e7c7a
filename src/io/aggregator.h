/* An aggregator's work in one round: all ranks' parts of one window, in few system calls. */
#pragma once

#include "io/disk.h"

/* One rank's part. Its combs are in order, and do not overlap. */
struct bundle {
    struct combs combs;
    int64_t size;
    char *data; /* packed */
};

/* Memory that lasts from round to round. It starts zeroed. */
struct aggregator {
    char *image;
    char *coverage; /* whether each byte of the image has been given */
    char *ones;
    int64_t capacity;
    struct combs runs;
};

/* The bundles ask only for bytes that the file had a moment ago. */
int aggregator_read(struct aggregator *aggregator, const struct disk *disk,
                    const struct bundle *bundles, int count);

/* Where bundles overlap, the last wins. */
int aggregator_write(struct aggregator *aggregator, const struct disk *disk,
                     const struct bundle *bundles, int count);

void aggregator_release(const struct aggregator *aggregator);
