/*
 * Context ids, and the 64 bits that UCX matches. Each rank picks its own id for a communicator, and
 * a sender uses the receiver's.
 *
 *     | context: 17 | channel: 3 | source: as many as the job needs | tag: the rest |
 *
 * No bit is spare, because UCX hashes only those receives that match on all 64.
 */
#pragma once

#include <stdint.h>

#define CONTEXT_BITS 17
#define CONTEXT_COUNT (1 << CONTEXT_BITS)
#define CHANNEL_BITS 3
#define CHANNEL_SHIFT (64 - CONTEXT_BITS - CHANNEL_BITS)

/* The kinds of traffic on one communicator, which never match each other. */
enum channel {
    CHANNEL_USER,
    CHANNEL_COLLECTIVE,
    CHANNEL_BLOCKING, /* the blocking collectives */
    CHANNEL_SUBSET,   /* among only some of the ranks */
    CHANNEL_STREAM,   /* pairs enqueued operations */
    CHANNEL_PAIRING,  /* pairs partitioned requests */
    CHANNEL_PARTITIONS,
    CHANNEL_CHECKED, /* takes the place of CHANNEL_USER in check mode; its messages have notes */
};

enum {
    CONTEXT_WORLD,
    CONTEXT_SELF,
    CONTEXT_RUNTIME,
    CONTEXT_NONE = -1,
};

extern struct match_bits {
    int tag_width;
    int tag_max; /* the MPI_TAG_UB attribute */
    uint64_t tag_mask;
    uint64_t source_mask;
} match_bits;

void contexts_open(void);

/* CONTEXT_NONE if all are in use. */
int context_acquire(void);
void context_release(int context);

static inline uint64_t match_compose(int context, enum channel channel, int source, int64_t tag)
{
    return ((uint64_t)context << CHANNEL_BITS | channel) << CHANNEL_SHIFT |
           (uint64_t)source << match_bits.tag_width | (uint64_t)tag;
}

static inline int match_context(uint64_t bits)
{
    return (int)(bits >> (CHANNEL_SHIFT + CHANNEL_BITS));
}

static inline enum channel match_channel(uint64_t bits)
{
    return bits >> CHANNEL_SHIFT & ((1 << CHANNEL_BITS) - 1);
}

static inline int match_source(uint64_t bits)
{
    return (int)((bits & match_bits.source_mask) >> match_bits.tag_width);
}

static inline int64_t match_tag(uint64_t bits)
{
    return (int64_t)(bits & match_bits.tag_mask);
}
