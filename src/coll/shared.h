/*
 * What the algorithms on a board have in common. All are flat: each rank reads what it needs
 * straight from its source, because with more ranks than cores each level of a tree would cost
 * every rank a context switch.
 */
#pragma once

#include "boot/host.h"
#include "coll/algorithm.h"
#include "comm/board.h"

static inline struct board_label shared_label(const struct collective *call, int64_t size)
{
    return (struct board_label){call->kind, call->op ? call->op->operation : 0, call->root, size};
}

COLD int shared_mismatch(const struct board_label *ours, const struct board_label *theirs,
                         int peer);

/* Waits for the slot of `peer`. If that is from another call, returns NULL and sets `*error`. */
static inline const struct board_slot *shared_await(const struct collective *call, int peer,
                                                    int *error)
{
    const struct board_slot *slot = board_await(call->comm->board, peer);
    struct board_label ours = shared_label(call, 0);
    if (likely(slot->label.kind == ours.kind && slot->label.op == ours.op &&
               slot->label.root == ours.root))
        return slot;
    *error = shared_mismatch(&ours, &slot->label, peer);
    return NULL;
}

/* Large data takes several rounds: short ones to overlap the copies, or few to save switches. */
static inline int64_t shared_chunk_size(void)
{
    return host.crowded ? outboxes.max_post : MIN(64 * KIB, outboxes.max_post);
}
