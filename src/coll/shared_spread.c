/*
 * Bcast and Allgather on a board: data is written once and read by all, a chunk a round. Readers go
 * by the sizes that writers declare, so ranks stay in step even if their arguments disagree.
 */
#include "coll/shared.h"

/* Returns the size of the writer's whole block. */
static int64_t read_chunk(const struct collective *call, int writer, int64_t from, int *error)
{
    const struct board_slot *slot = shared_await(call, writer, error);
    if (!slot)
        return 0;
    int64_t size = slot->size;
    if (unlikely(size == SHARED_BY_MESSAGES))
        return size;
    struct buffer block = blocks_at(&call->receive, writer);
    shared_check_size(call, writer, size, &block, error);
    int64_t rest = MIN(size, buffer_size(&block)) - from;
    shared_read(call, &block, from, MIN(rest, outboxes.chunk), board_data(slot));
    return size;
}

int shared_spread(const struct collective *call)
{
    int rank = call->comm->rank;
    struct board *board = call->comm->board;
    struct span writers = span_of_blocks(call, false);
    bool writes = span_holds(writers, rank);
    const struct buffer *mine = &call->send.buffer;
    int64_t chunk = outboxes.chunk;
    int64_t longest = writes ? buffer_size(mine) : 0;
    int error = MPI_SUCCESS;

    /* Every writer posts in every round, if only its label, until the longest block is through. */
    for (int64_t from = 0; from == 0 || from < longest; from += chunk) {
        if (writes && shared_shuns(mine)) {
            longest = shared_ask_for_messages(board);
        } else if (writes) {
            int64_t length = MIN(buffer_size(mine) - from, chunk);
            shared_write(mine, from, length, board_reserve(board, length));
            board_post(board, buffer_size(mine));
        }
        if (from == 0 && call->kind == COLL_ALLGATHER && !shared_shuns(mine)) {
            struct buffer own_place = blocks_at(&call->receive, rank);
            error = shared_copy_own(call, &own_place, mine);
        }
        for (int writer = writers.first; writer < writers.end; writer++) {
            int64_t size = writer == rank ? 0 : read_chunk(call, writer, from, &error);
            longest = MAX(longest, size);
        }
        board_advance(board);
        if (unlikely(longest == SHARED_BY_MESSAGES))
            return shared_by_messages(call, error);
    }
    return error;
}
