/*
 * Accumulates by UCX's atomics. A word is an aligned integer of 4 or 8 bytes in exposed memory.
 * docs/one-sided.md says when they are used, and why not always.
 */
#pragma once

#include "rma/access.h"

union word {
    uint32_t narrow;
    uint64_t wide;
};

/* For this rank's own memory, once that is exposed. */
enum word_rule words_choose_rule(const struct win *window);

/* The size of the target's elements if UCX's atomics may act on them; otherwise 0. */
int words_size_in(const struct access *access);

/* Likewise if nothing else may. */
static inline int words_reserved_size_in(const struct access *access)
{
    return access->window->peers[access->rank].word_rule == WORDS_BY_ATOMICS_ONLY
               ? words_size_in(access)
               : 0;
}

/* Whether the access, which covers `span`, is best made as one atomic. */
bool words_suit(const struct access *access, struct range span);

/* Starts such an access. `room` lasts while `op` is pending. */
void words_start(struct net_op *op, const struct access *access, struct range span,
                 union word room[2]);

/* The target's way through any other action on reserved words. Set `size`, and zero the rest. */
struct word_walk {
    int size;
    int64_t done; /* packed bytes */
    bool has_tried;
    union word expected, found;
};

/* Like action_perform(), with plain operand and result. If false, call again when `op` has ended.
 */
bool words_advance(struct word_walk *walk, struct net_op *op, struct remote_memory *own,
                   const struct action *action, const struct buffer *target,
                   const struct buffer *operand, const struct buffer *result);
