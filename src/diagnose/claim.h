/* In check mode, an operation's claim on a buffer, from its start until the program learns of its
 * end. */
#pragma once

#include "base/site.h"
#include "datatype/buffer.h"

struct claim {
    struct buffer buffer;
    struct site site;
    bool writes;
    const void *const *handle; /* if set, the claim lapses when that request's handle is closed */

    bool is_open, is_summed;
    uint64_t checksum;
    uintptr_t low, high;
    /* In a tree that is ordered by `low`. */
    struct claim *children[2];
    uintptr_t highest; /* in this subtree */
};

/*
 * Set the first four fields before. Warns if the buffer overlaps another claim's, and either
 * writes. `returns_early` says that the program runs while the claim is open, and could change the
 * data.
 */
void claim_open(struct claim *claim, bool returns_early);

/* Warns if data that was only to be read has changed. Neither minds a claim that is not open. */
void claim_close(struct claim *claim);

/* Without a look at the buffer, which may be gone. */
void claim_drop(struct claim *claim);
