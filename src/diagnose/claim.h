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
    uint32_t priority; /* in its tree */
    uint64_t checksum;
    uintptr_t low, high;
    /* In a tree that is ordered by `low`. */
    struct claim *children[2];
    uintptr_t highest; /* in this subtree */
};

/* It holds the buffer's type, if that has one, until claim_release(), which also drops it. */
static inline void claim_init(struct claim *claim, struct buffer buffer, bool writes,
                              const void *const *handle)
{
    claim->buffer = buffer;
    claim->writes = writes;
    claim->handle = handle;
    claim->is_open = false;
    if (buffer.type)
        datatype_retain(buffer.type);
}

void claim_release(struct claim *claim);

/*
 * For the call in progress. Warns if the buffer overlaps another claim's, and either writes.
 * `returns_early` says that the program runs while the claim is open, and could change the data.
 */
void claim_open(struct claim *claim, bool returns_early);

/* Warns if data that was only to be read has changed. Neither minds a claim that is not open. */
void claim_close(struct claim *claim);

/* Without a look at the buffer, which may be gone. */
void claim_drop(struct claim *claim);

/* The warnings of claim_open() alone, for the two buffers of a call that blocks. */
void claims_compare(const struct buffer *input, const struct buffer *output);
