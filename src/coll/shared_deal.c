/*
 * Scatter and Alltoall on a board. In each round a writer posts the next piece of every block, side
 * by side. Readers go by the sizes that writers declare, so ranks stay in step even if their
 * arguments disagree.
 *
 * A slot's size is that of each block. In the v forms it is the complement of the number of rounds
 * that the writer needs, and the pieces follow a table. That has each block's size and where its
 * piece is, and for several rounds the size of a full piece: one who has data for few ranks posts
 * large ones.
 */
#include "coll/shared.h"

typedef uint64_t table_entry;
#define PLACE_BITS 20

#define MIN_SCATTERED_PIECE (24 * KIB)
#define MOST_SCATTERED_PIECES 4 /* of a smaller size */

static_assert(BOARD_MAX_POST <= 1 << PLACE_BITS, "a place must fit its bits");

/* The packed bytes of each block that a round is for. */
struct piece {
    int64_t from, most;
};

static int64_t length_of(struct piece piece, int64_t block_size)
{
    return MAX(0, MIN(block_size - piece.from, piece.most));
}

/* `blocks` of them share a post with the table. */
static int64_t full_piece_among(const struct board *board, int blocks)
{
    uint32_t room = outboxes.max_post - board->size * sizeof(table_entry);
    int64_t most = room / (uint32_t)MAX(blocks, 1);
    /* Whole lines, unless there are thousands of ranks. */
    return MIN(outboxes.chunk, most >= CACHE_LINE ? most & -CACHE_LINE : most);
}

static int64_t rounds_for(int64_t size, int64_t full_piece)
{
    return likely(size <= full_piece) ? 1 : (size + full_piece - 1) / full_piece;
}

/* A writer posts nothing for itself, so this is where a reader comes in its posts. */
static int index_of(int reader, int writer)
{
    return reader - (reader > writer);
}

static int reader_at(int index, int writer)
{
    return index + (index >= writer);
}

/* Both return how many rounds this rank needs. */
static int64_t post_equal_blocks(const struct collective *call, int64_t round, int64_t most)
{
    struct piece piece = {round * most, most};
    struct board *board = call->comm->board;
    const struct buffer first = call->send.buffer;
    int readers = board->size - 1;
    int64_t size = buffer_size(&first);
    int64_t length = length_of(piece, size);
    char *data = board_reserve(board, length * readers);
    for (int i = 0; i < readers; i++) {
        struct buffer block =
            buffer_slice(&first, reader_at(i, board->rank) * first.count, first.count);
        shared_write(&block, piece.from, length, data + i * length);
    }
    board_post(board, size);
    return rounds_for(size, most);
}

static int64_t size_at(const struct collective *call, int index)
{
    struct buffer block = blocks_at(&call->send, reader_at(index, call->comm->rank));
    return buffer_size(&block);
}

static int64_t post_table(const struct collective *call, int64_t round, int64_t most)
{
    struct board *board = call->comm->board;
    int readers = board->size - 1;
    int blocks = 0;
    int64_t longest = 0, total = 0;
    for (int i = 0; i < readers; i++) {
        int64_t size = size_at(call, i);
        blocks += size > 0;
        longest = MAX(longest, size);
        total += size;
    }
    /* In place, a piece must leave before the peer's overwrites it, so all need the same size. */
    if (longest > most && !(call->in_place && call->kind == COLL_ALLTOALL))
        most = full_piece_among(board, blocks);
    struct piece piece = {round * most, most};
    int64_t rounds = rounds_for(longest, most);
    int64_t place = (readers + (rounds > 1)) * (int64_t)sizeof(table_entry);
    table_entry *table =
        board_reserve(board, place + (round < rounds ? MIN(total, blocks * most) : 0));
    for (int i = 0; i < readers; i++) {
        struct buffer block = blocks_at(&call->send, reader_at(i, board->rank));
        int64_t size = buffer_size(&block);
        int64_t length = length_of(piece, size);
        shared_write(&block, piece.from, length, (char *)table + place);
        table[i] = (uint64_t)size << PLACE_BITS | place;
        place += length;
    }
    if (rounds > 1)
        table[readers] = most;
    board_post(board, ~rounds);
    return rounds;
}

/* Returns how many rounds the writer needs. */
static int64_t read_piece(const struct collective *call, int writer, int64_t round, int64_t most,
                          int *error)
{
    const struct board_slot *slot = shared_await(call, writer, error);
    if (!slot)
        return 0;
    if (unlikely(slot->size == SHARED_BY_MESSAGES))
        return slot->size;
    const char *data = board_data(slot);
    int64_t size = slot->size, rounds = ~slot->size;
    int index = index_of(call->comm->rank, writer);
    if (size >= 0) {
        rounds = rounds_for(size, most);
        data += index * length_of((struct piece){round * most, most}, size);
    } else {
        const table_entry *table = (const table_entry *)data;
        size = (int64_t)(table[index] >> PLACE_BITS);
        most = rounds > 1 ? (int64_t)table[call->comm->size - 1] : size;
        data += table[index] & ((1 << PLACE_BITS) - 1);
    }
    struct piece piece = {round * most, most};
    struct buffer block = blocks_at(&call->receive, writer);
    shared_check_size(call, writer, size, &block, error);
    shared_read(call, &block, piece.from, length_of(piece, MIN(size, buffer_size(&block))), data);
    return rounds;
}

/*
 * Among many ranks the pieces are small, and a large Scatter would take many rounds. An Alltoall in
 * place cannot start over, since its first round overwrites the input.
 */
static bool prefers_messages(const struct collective *call, int64_t full_piece)
{
    bool is_scatter = call->kind == COLL_SCATTER;
    bool has_small_pieces = is_scatter && full_piece < MIN_SCATTERED_PIECE;
    if (likely(!has_small_pieces && !call->send.buffer.gpu) || (call->in_place && !is_scatter))
        return false;
    for (int i = 0; i < call->comm->size - 1; i++) {
        struct buffer block = blocks_at(&call->send, reader_at(i, call->comm->rank));
        if (shared_shuns(&block) ||
            (has_small_pieces && buffer_size(&block) > MOST_SCATTERED_PIECES * full_piece))
            return true;
    }
    return false;
}

int shared_deal(const struct collective *call)
{
    int rank = call->comm->rank;
    struct span writers = span_of_blocks(call, false);
    bool writes = span_holds(writers, rank);
    int64_t most = full_piece_among(call->comm->board, call->comm->size);
    int64_t rounds = 1;
    int error = MPI_SUCCESS;
    if (writes && prefers_messages(call, most)) {
        rounds = shared_ask_for_messages(call->comm->board);
        writes = false;
    }
    for (int64_t round = 0; round < rounds; round++) {
        if (writes) {
            int64_t needed = call->send.counts.values ? post_table(call, round, most)
                                                      : post_equal_blocks(call, round, most);
            rounds = MAX(rounds, needed);
        }
        if (writes && round == 0) {
            struct buffer to = blocks_at(&call->receive, rank);
            struct buffer from = blocks_at(&call->send, rank);
            error = shared_copy_own(call, &to, &from);
        }
        for (int writer = writers.first; writer < writers.end; writer++) {
            int64_t needed = writer == rank ? 0 : read_piece(call, writer, round, most, &error);
            rounds = MAX(rounds, needed);
        }
        board_advance(call->comm->board);
        if (unlikely(rounds == SHARED_BY_MESSAGES))
            return shared_by_messages(call, error);
    }
    return error;
}
