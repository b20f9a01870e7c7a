#include "comm/board.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/settings.h"
#include "boot/host.h"
#include "boot/job.h"
#include "comm/block.h"
#include "progress/wait.h"

#define HOST_OUTBOX_BUDGET (16 * MIB) /* more would not stay in the cache */
#define MAX_OUTBOX (2 * BOARD_MAX_POST)
#define MIN_OUTBOX (128 * KIB)
#define ALWAYS_WORTH_TOUCHING (8 * KIB)
#define MAX_PREFETCHED_POST 256

/* A post must have room for as much as a slot holds, for each rank. */
#define MAX_RANKS (MIN_OUTBOX / 2 / BOARD_INLINE_SIZE)

static_assert(sizeof(struct board_cursor) + BOARD_RING * sizeof(struct board_slot) <=
                  BLOCK_BYTES_PER_USER,
              "a board must fit its block");

static_assert(sizeof(struct board_slot) == CACHE_LINE, "a slot must move as one line");

struct outboxes outboxes;

/* The outbox is a ring of bytes. Positions only grow, and are taken modulo its size. */
static struct {
    int64_t size;
    int64_t head;    /* where the next data goes */
    int64_t touched; /* how much of it has ever been used */
    /* What readers may still need, oldest first. */
    struct lease {
        int64_t position;
        struct board *board;
        uint64_t round;
    } leases[BOARD_RING];
    uint64_t first, end;
} outbox;

void boards_attach(void)
{
    int64_t budget = MIN(HOST_OUTBOX_BUDGET, host.share_limit / 4);
    outbox.size = MAX_OUTBOX;
    while (outbox.size > MIN_OUTBOX && outbox.size * job.local_size > budget)
        outbox.size /= 2;
    outboxes.max_post = outbox.size / 2;
    outboxes.start = host_share(outbox.size * job.local_size);
    blocks_attach();
}

/* Short rounds overlap the copies, and few save context switches. */
void boards_start(void)
{
    outboxes.chunk = host.crowded ? outboxes.max_post : MIN(64 * KIB, outboxes.max_post);
}

static struct lease *lease_at(uint64_t number)
{
    return &outbox.leases[number % COUNT_OF(outbox.leases)];
}

void boards_detach(void)
{
    while (outbox.first < outbox.end)
        board_release(lease_at(outbox.first++)->board);
}

static bool lives_on_this_host(const struct group *group)
{
    for (int rank = 0; rank < group->size; rank++)
        if (job_local_rank_of(group->members[rank]) < 0)
            return false;
    return true;
}

struct board *board_join(const struct group *group, uint64_t key)
{
    if (!settings.shared_collectives || group->size == 1 || group->size > MAX_RANKS ||
        !lives_on_this_host(group))
        return NULL;
    struct board_cursor *cursors = block_join(key, group->size);
    if (!cursors)
        return NULL;

    struct board *board = memory_alloc(1, sizeof *board + group->size * sizeof(int));
    struct board_slot *slots = (struct board_slot *)(cursors + group->size);
    *board = (struct board){.cursors = cursors,
                            .slots = slots,
                            .row = slots,
                            .round = 1,
                            .rank = group->rank,
                            .size = group->size,
                            .refs = 1,
                            .scratch = memory_alloc(group->size, sizeof *board->scratch)};
    for (int rank = 0; rank < group->size; rank++)
        board->local_ranks[rank] = job_local_rank_of(group->members[rank]);
    return board;
}

void board_release(struct board *board)
{
    if (--board->refs)
        return;
    /* In an erroneous program others went further than we did, so go by the furthest. */
    uint64_t rounds = 0;
    for (int rank = 0; rank < board->size; rank++)
        rounds = MAX(rounds, board->cursors[rank].finished);
    const struct board_slot *end = &board->slots[MIN(rounds, BOARD_RING) * board->size];
    block_leave(board->cursors, (const char *)end - (const char *)board->cursors);
    free(board->scratch);
    free(board);
}

static void await_readers(struct board *board, uint64_t round)
{
    if (likely(board->finished_by_all >= round))
        return;
    uint64_t least = UINT64_MAX;
    for (int rank = 0; rank < board->size; rank++) {
        const _Atomic uint64_t *finished = &board->cursors[rank].finished;
        wait_for_counter(&(struct wait){.peer = board->local_ranks[rank],
                                        .counter = finished,
                                        .target = round,
                                        .subject = {SUBJECT_BOARD, rank, board}});
        uint64_t seen = atomic_load_explicit(finished, memory_order_acquire);
        least = MIN(least, seen);
    }
    board->finished_by_all = least;
}

/* Frees leases as far as that takes no waiting. */
static bool outbox_is_empty(void)
{
    for (; outbox.first < outbox.end; board_release(lease_at(outbox.first++)->board)) {
        const struct lease *oldest = lease_at(outbox.first);
        for (int rank = 0; rank < oldest->board->size; rank++)
            if (atomic_load_explicit(&oldest->board->cursors[rank].finished, memory_order_acquire) <
                oldest->round)
                return false;
    }
    return true;
}

/* As board_post() does for slots. Past a few lines, the processor does better by itself. */
static void prefetch_post_after_next(int64_t size)
{
    const char *own = outboxes.start + job.local_rank * outbox.size;
    for (int64_t at = size; size <= MAX_PREFETCHED_POST && at < 2 * size; at += CACHE_LINE)
        prefetch_to_write(own + ((outbox.head + at) & (outbox.size - 1)));
}

/* Returns the offset in our outbox. */
static int64_t claim_outbox(struct board *board, int64_t size)
{
    size = ROUND_UP(size, CACHE_LINE);
    int64_t position = outbox.head;
    int64_t end = (position & (outbox.size - 1)) + size;
    /* A new page costs its writer and every reader a fault, which is many times a small collective.
     */
    if (end > outbox.size ||
        (end > MAX(outbox.touched, ALWAYS_WORTH_TOUCHING) && outbox_is_empty()))
        position = ROUND_UP(position, outbox.size);
    outbox.head = position + size;
    outbox.touched = MAX(outbox.touched, (position & (outbox.size - 1)) + size);

    for (; outbox.first < outbox.end; outbox.first++) {
        struct lease *oldest = lease_at(outbox.first);
        if (outbox.end - outbox.first < COUNT_OF(outbox.leases) &&
            outbox.head - oldest->position <= outbox.size)
            break;
        await_readers(oldest->board, oldest->round);
        board_release(oldest->board);
    }
    prefetch_post_after_next(size);
    board->refs++;
    *lease_at(outbox.end++) = (struct lease){position, board, board->round};
    return position & (outbox.size - 1);
}

void *board_reserve_slowly(struct board *board, int64_t size)
{
    /* Each look at a reader's cursor holds that reader up, so wait for room for several rounds. */
    if (!board_has_room(board, board->round))
        await_readers(board, board->round - BOARD_RING + BOARD_RING / 8);
    struct board_slot *slot = &board->row[board->rank];
    slot->is_in_outbox = size > BOARD_INLINE_SIZE;
    if (slot->is_in_outbox)
        slot->place = job.local_rank * outbox.size + claim_outbox(board, size);
    return (void *)board_data(slot);
}

/* If so, they all wait for the same round, and passing the core among them would gain nothing. */
static bool core_has_posted(const struct board *board, uint64_t round)
{
    if (board->size < job.local_size)
        return false;
    for (int rank = 0; rank < board->size; rank++)
        if (presence_shares_cpu(board->local_ranks[rank]) &&
            atomic_load_explicit(&board_row_of(board, round)[rank].round, memory_order_relaxed) <
                round)
            return false;
    return true;
}

void board_wait_for_post(const struct board *board, int rank, uint64_t round)
{
    struct wait wait = {.peer = board->local_ranks[rank],
                        .counter = &board_row_of(board, round)[rank].round,
                        .target = round,
                        .subject = {SUBJECT_BOARD, rank, board}};
    wait.core_is_idle = host.crowded && core_has_posted(board, round);
    wait_for_counter(&wait);
}
