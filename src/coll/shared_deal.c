/*
 * Scatter and Alltoall on a board. In each round a writer posts the next piece of every block, side
 * by side. Readers go by the sizes that writers declare, so ranks stay in step even if their
 * arguments disagree.
 *
 * A slot's size is that of each block. In the v forms it is the complement of the longest, and the
 * pieces follow a table that has each block's size, and where its piece is.
 *
 * Among many ranks the pieces are small, and a large Scatter would take many rounds. Its root then
 * posts BY_MESSAGES, and sends the blocks.
 */
#include "coll/shared.h"

typedef uint64_t table_entry;
#define PLACE_BITS 20

#define BY_MESSAGES INT64_MIN
#define MIN_SCATTERED_PIECE (24 * KIB)

_Static_assert(BOARD_MAX_POST <= 1 << PLACE_BITS, "a place must fit its bits");

/* The packed bytes of each block that a round is for. */
struct piece {
    int64_t from, most;
};

static int64_t length_of(struct piece piece, int64_t block_size)
{
    return MAX(0, MIN(block_size - piece.from, piece.most));
}

/* Both return the size of the longest block. */
static int64_t post_equal_blocks(const struct collective *call, struct piece piece)
{
    struct board *board = call->comm->board;
    int64_t size = buffer_size(&call->send.buffer);
    int64_t length = length_of(piece, size);
    char *data = board_reserve(board, length * board->size);
    for (int peer = 0; peer < board->size; peer++) {
        struct buffer block = blocks_at(&call->send, peer);
        if (peer != board->rank)
            shared_write(&block, piece.from, length, data + peer * length);
    }
    board_post(board, size);
    return size;
}

static int64_t size_for(const struct collective *call, int peer)
{
    struct buffer block = blocks_at(&call->send, peer);
    return peer == call->comm->rank ? 0 : buffer_size(&block);
}

static int64_t post_table(const struct collective *call, struct piece piece)
{
    struct board *board = call->comm->board;
    int64_t place = board->size * (int64_t)sizeof(table_entry);
    int64_t total = place;
    for (int peer = 0; peer < board->size; peer++)
        total += length_of(piece, size_for(call, peer));

    table_entry *table = board_reserve(board, total);
    int64_t longest = 0;
    for (int peer = 0; peer < board->size; peer++) {
        struct buffer block = blocks_at(&call->send, peer);
        int64_t size = size_for(call, peer);
        table[peer] = (uint64_t)size << PLACE_BITS | place;
        shared_write(&block, piece.from, length_of(piece, size), (char *)table + place);
        place += length_of(piece, size);
        longest = MAX(longest, size);
    }
    board_post(board, ~longest);
    return longest;
}

/* Returns the size of the writer's longest block. */
static int64_t read_piece(const struct collective *call, int writer, struct piece piece, int *error)
{
    const struct board_slot *slot = shared_await(call, writer, error);
    if (!slot)
        return 0;
    const char *data = board_data(slot);
    int64_t size = slot->size;
    if (size >= 0) {
        data += call->comm->rank * length_of(piece, size);
    } else {
        table_entry entry = ((const table_entry *)data)[call->comm->rank];
        size = (int64_t)(entry >> PLACE_BITS);
        data += entry & ((1 << PLACE_BITS) - 1);
    }
    struct buffer block = blocks_at(&call->receive, writer);
    shared_check_size(call, writer, size, &block, error);
    shared_read(call, &block, piece.from, length_of(piece, MIN(size, buffer_size(&block))), data);
    return MAX(slot->size, ~slot->size);
}

/* If so, the round is over. */
static bool agree_on_messages(const struct collective *call, struct piece piece)
{
    struct board *board = call->comm->board;
    bool by_messages = false;
    if (board->rank != call->root) {
        const struct board_slot *slot = shared_await(call, call->root, &(int){0});
        by_messages = slot && slot->size == BY_MESSAGES;
    } else {
        for (int peer = 0; peer < board->size; peer++)
            by_messages |= size_for(call, peer) > piece.most;
        if (by_messages) {
            board_reserve(board, 0);
            board_post(board, BY_MESSAGES);
        }
    }
    if (by_messages)
        board_advance(board);
    return by_messages;
}

/* Even the empty blocks, so that both sides see a difference in size. */
static int scatter_by_messages(const struct collective *call)
{
    struct schedule *schedule = shared_schedule(call);
    if (call->comm->rank != call->root)
        schedule_receive(schedule, call->receive.buffer, call->root);
    for (int peer = 0; call->comm->rank == call->root && peer < call->comm->size; peer++) {
        if (peer == call->root)
            schedule_copy(schedule, call->receive.buffer, blocks_at(&call->send, peer));
        else
            schedule_send(schedule, blocks_at(&call->send, peer), peer);
    }
    return schedule_run(schedule);
}

int shared_deal(const struct collective *call)
{
    int rank = call->comm->rank;
    struct span writers = span_of_blocks(call, false);
    bool writes = span_holds(writers, rank);
    int64_t most =
        (uint32_t)outboxes.max_post / (uint32_t)call->comm->size - (int64_t)sizeof(table_entry);
    /* Whole lines, unless there are thousands of ranks. */
    struct piece piece = {0, MIN(outboxes.chunk, most >= CACHE_LINE ? most & -CACHE_LINE : most)};
    if (call->kind == COLL_SCATTER && piece.most < MIN_SCATTERED_PIECE &&
        agree_on_messages(call, piece))
        return scatter_by_messages(call);
    int64_t longest = 0;
    int error = MPI_SUCCESS;
    do {
        if (writes) {
            int64_t size =
                call->send.counts.values ? post_table(call, piece) : post_equal_blocks(call, piece);
            longest = MAX(longest, size);
        }
        if (writes && piece.from == 0) {
            struct buffer to = blocks_at(&call->receive, rank);
            struct buffer from = blocks_at(&call->send, rank);
            error = shared_copy_own(call, &to, &from);
        }
        for (int writer = writers.first; writer < writers.end; writer++) {
            int64_t size = writer == rank ? 0 : read_piece(call, writer, piece, &error);
            longest = MAX(longest, size);
        }
        board_advance(call->comm->board);
        piece.from += piece.most;
    } while (piece.from < longest);
    return error;
}
