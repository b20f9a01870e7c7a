/*
 * What the algorithms on a board have in common. All are flat: each rank reads what it needs
 * straight from its source, because with more ranks than cores each level of a tree would cost
 * every rank a context switch.
 */
#pragma once

#include "boot/host.h"
#include "coll/algorithm.h"
#include "coll/mismatch.h"

/* Waits for the slot of `peer`. If that is from another call, returns NULL and sets `*error`. */
static inline const struct board_slot *shared_await(const struct collective *call, int peer,
                                                    int *error)
{
    const struct board *board = call->comm->board;
    const struct board_slot *slot = board_await(board, peer);
    if (likely(labels_agree(slot->label, board->label) && slot->history == board->history))
        return slot;
    int mismatch = mismatch_in_slot(call->comm, slot, peer);
    *error = mismatch ? mismatch : *error;
    return mismatch ? NULL : slot;
}

/* Sets `*error` unless the `size` bytes that `peer` has posted are what `buffer` is for. */
static inline void shared_check_size(const struct collective *call, int peer, int64_t size,
                                     const struct buffer *buffer, int *error)
{
    if (likely(size == buffer_size(buffer)))
        return;
    const struct board_slot *slot = &call->comm->board->row[peer];
    int mismatch = mismatch_in_slot_size(call->comm, slot, peer, size, buffer);
    *error = mismatch ? mismatch : *error;
}

extern struct bulk_habit shared_habit;

/* Packs into what board_reserve() has returned. */
static inline void shared_write(const struct buffer *buffer, int64_t from, int64_t length,
                                void *place)
{
    buffer_hand_over(buffer, from, length, place, &shared_habit);
}

/* Large data takes several rounds: short ones to overlap the copies, or few to save switches. */
static inline int64_t shared_chunk_size(void)
{
    return host.crowded ? outboxes.max_post : MIN(64 * KIB, outboxes.max_post);
}
