/*
 * What the algorithms on a board have in common. All are flat: each rank reads what it needs
 * straight from its source, because with more ranks than cores each level of a tree would cost
 * every rank a context switch.
 */
#pragma once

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

/* Unpacks a piece of one block, in a collective that only moves data. */
static inline void shared_read(const struct collective *call, const struct buffer *block,
                               int64_t from, int64_t length, const void *data)
{
    int64_t ranks = call->comm->size;
    bool is_from_all = call->kind == COLL_ALLGATHER || call->kind == COLL_ALLTOALL;
    buffer_deliver(block, from, length, data,
                   buffer_size(block) * (is_from_all ? ranks * ranks : ranks - 1));
}

/* Copies this rank's block for itself, and checks its size as if it came from another. */
static inline int shared_copy_own(const struct collective *call, const struct buffer *to,
                                  const struct buffer *from)
{
    if (call->in_place)
        return MPI_SUCCESS;
    if (unlikely(!buffer_is_plain(from) || buffer_size(from) != buffer_size(to)))
        return schedule_copy_block(call->comm, call->comm->board->label, site_now, to, from);
    shared_read(call, to, 0, buffer_size(from), buffer_start(from));
    return MPI_SUCCESS;
}

/* For the messages of a call that needs some. Not all ranks have to make one. */
struct schedule *shared_schedule(const struct collective *call);

/* The board would take it through the host, while a message can go from GPU to GPU. */
static inline bool shared_shuns(const struct buffer *block)
{
    return unlikely(block->gpu) && buffer_size(block) > NET_MAX_EAGER;
}

/*
 * Where every rank reads every writer, any writer may post this as its size in the first round. All
 * then end that round, and start the call over with shared_by_messages().
 */
#define SHARED_BY_MESSAGES INT64_MAX

static inline int64_t shared_ask_for_messages(struct board *board)
{
    board_reserve(board, 0);
    board_post(board, SHARED_BY_MESSAGES);
    return SHARED_BY_MESSAGES;
}

/* Returns its own error, or else that of the first round. */
int shared_by_messages(const struct collective *call, int error);
