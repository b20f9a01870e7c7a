#include "comm/context.h"

#include <limits.h>

#include "base/compiler.h"
#include "boot/job.h"

#define WORD_BITS 64
#define WORD_COUNT (CONTEXT_COUNT / WORD_BITS)

struct match_bits match_bits;

static uint64_t in_use[WORD_COUNT] = {1 << CONTEXT_WORLD | 1 << CONTEXT_SELF |
                                      1 << CONTEXT_RUNTIME};

void contexts_open(void)
{
    int source_width = 32 - __builtin_clz((unsigned)job.size);
    match_bits.tag_width = CHANNEL_SHIFT - source_width;
    match_bits.tag_mask = (UINT64_C(1) << match_bits.tag_width) - 1;
    match_bits.source_mask = ((UINT64_C(1) << CHANNEL_SHIFT) - 1) & ~match_bits.tag_mask;
    match_bits.tag_max = (int)MIN(match_bits.tag_mask, INT_MAX);
}

/* Ids go round, so that a message left on a freed communicator does not turn up on the next. */
int context_acquire(void)
{
    static int next;
    for (int words = 0; words <= WORD_COUNT; words++) {
        int word = next / WORD_BITS;
        uint64_t unused = ~in_use[word] & UINT64_MAX << next % WORD_BITS;
        if (unused) {
            int context = word * WORD_BITS + __builtin_ctzll(unused);
            in_use[word] |= UINT64_C(1) << context % WORD_BITS;
            next = (context + 1) % CONTEXT_COUNT;
            return context;
        }
        next = (word + 1) % WORD_COUNT * WORD_BITS;
    }
    return CONTEXT_NONE;
}

void context_release(int context)
{
    if (context != CONTEXT_NONE)
        in_use[context / WORD_BITS] &= ~(UINT64_C(1) << context % WORD_BITS);
}
