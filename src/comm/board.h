/*
 * A board is where the ranks of a communicator that lives on one host leave data for each other.
 * They go through numbered rounds. In each, a rank may post one slot, may read those of others, and
 * then moves on. Writers do not wait for readers until a ring of slots is full. What does not fit a
 * slot goes in the writer's outbox, which serves all its boards.
 */
#pragma once

#include <stdatomic.h>
#include <string.h>

#include "base/site.h"
#include "comm/group.h"
#include "progress/presence.h"

#define BOARD_RING 256
#define BOARD_INLINE_SIZE 32
#define BOARD_MAX_POST (512 * KIB)

/* Which collective a call is. All ranks must agree on it. Bit fields keep it in one register. */
struct call_label {
    unsigned kind : 8;
    unsigned op : 8;
    signed root : 16; /* its low bits */
};

static inline bool labels_agree(struct call_label first, struct call_label second)
{
    return memcmp(&first, &second, sizeof first) == 0;
}

/* A slot tells of its call, so that readers see a mismatch in the line that moves anyway. */
struct board_slot {
    alignas(CACHE_LINE) _Atomic uint64_t round;
    struct call_label label;
    uint16_t history; /* a digest of all the writer's labels, which shows one that nobody read */
    bool is_in_outbox;
    int64_t size;       /* its meaning is the algorithm's */
    const void *caller; /* in the writer's process */
    union {
        char data[BOARD_INLINE_SIZE];
        int64_t place; /* among the outboxes */
    };
};

struct board_cursor {
    alignas(CACHE_LINE) _Atomic uint64_t finished; /* rounds */
    atomic_bool has_left;
    uint16_t history; /* when it left */
};

struct board {
    struct board_cursor *cursors; /* by rank */
    struct board_slot *slots;     /* by place in the ring, then by rank */
    struct board_slot *row;       /* this round's */
    uint64_t round;
    uint64_t finished_by_all; /* as far as we know */
    struct call_label label;  /* of the call in progress */
    uint16_t history;
    int rank, size;
    int64_t refs;
    const char **scratch; /* a pointer for each rank, for the algorithms' use */
    int local_ranks[];
};

extern struct outboxes {
    char *start;
    /* These two are the same on every rank of the host. */
    int64_t max_post;
    int64_t chunk; /* of large data, which takes several rounds */
} outboxes;

void boards_attach(void);
void boards_start(void);
void boards_detach(void);

/* Collective. `key` is the same on all ranks. NULL on all of them if they must use messages. */
struct board *board_join(const struct group *group, uint64_t key);
void board_release(struct board *board);

static inline void board_begin_call(struct board *board, struct call_label label)
{
    /* An odd factor never makes two digests that differ the same again. */
    board->history = board->history * 40503U + label.kind + label.op * 32U + label.root * 521U;
    board->label = label;
}

/* This rank will make no more calls. Of any two that leave, at least one then sees the other. */
static inline void board_leave(struct board *board)
{
    board->cursors[board->rank].history = board->history;
    board->cursors[board->rank].has_left = true;
}

/* Whether all ranks are known to be done with what the slots of that round held before. */
static inline bool board_has_room(const struct board *board, uint64_t round)
{
    return round <= board->finished_by_all + BOARD_RING;
}

static inline struct board_slot *board_row_of(const struct board *board, uint64_t round)
{
    return &board->slots[(round - 1) % BOARD_RING * board->size];
}

void *board_reserve_slowly(struct board *board, int64_t size);

/* Returns where to write this round's `size` bytes, at most outboxes.max_post, before posting. */
static inline void *board_reserve(struct board *board, int64_t size)
{
    if (size > BOARD_INLINE_SIZE || unlikely(!board_has_room(board, board->round)))
        return board_reserve_slowly(board, size);
    board->row[board->rank].is_in_outbox = false;
    return board->row[board->rank].data;
}

static inline void board_post(struct board *board, int64_t size)
{
    struct board_slot *slot = &board->row[board->rank];
    slot->label = board->label;
    slot->history = board->history;
    slot->size = size;
    slot->caller = site_now.caller;
    atomic_store_explicit(&slot->round, board->round, memory_order_release);
    /* A writer that runs ahead would wait for every slot. Readers may be polling the next one. */
    if (board_has_room(board, board->round + 2))
        prefetch_to_write(&board_row_of(board, board->round + 2)[board->rank]);
    presence_notify();
}

/* Of this round, or an earlier one. */
void board_wait_for_post(const struct board *board, int rank, uint64_t round);

/* The slot and its data are valid until board_advance(). */
static inline const struct board_slot *board_await(const struct board *board, int rank)
{
    const struct board_slot *slot = &board->row[rank];
    if (atomic_load_explicit(&slot->round, memory_order_acquire) < board->round)
        board_wait_for_post(board, rank, board->round);
    else /* the writer may be well ahead; if not, we still have that line */
        __builtin_prefetch(&board_row_of(board, board->round + 3)[rank]);
    return slot;
}

/* NULL if the rank posted nothing in that round, or the ring has gone round since. */
static inline const struct board_slot *board_slot_of(const struct board *board, int rank,
                                                     uint64_t round)
{
    const struct board_slot *slot = &board_row_of(board, round)[rank];
    return slot->round == round ? slot : NULL;
}

static inline const char *board_data(const struct board_slot *slot)
{
    return slot->is_in_outbox ? outboxes.start + slot->place : slot->data;
}

static inline void board_advance(struct board *board)
{
    atomic_store_explicit(&board->cursors[board->rank].finished, board->round,
                          memory_order_release);
    board->row = board_row_of(board, ++board->round);
    presence_notify();
}
