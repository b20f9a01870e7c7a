/*
 * Gather on a board, in one round: the writers do not know each other's sizes, so could not agree
 * on more. A block that is too large goes as a message instead, which costs the same two copies,
 * and its slot has the complement of its size.
 */
#include "coll/shared.h"

static int give_block(const struct collective *call)
{
    struct board *board = call->comm->board;
    int64_t size = buffer_size(&call->send.buffer);
    bool fits = size <= outboxes.max_post && !shared_shuns(&call->send.buffer);
    int64_t length = fits ? size : 0;
    shared_write(&call->send.buffer, 0, length, board_reserve(board, length));
    board_post(board, fits ? size : ~size);
    board_advance(board);
    if (fits)
        return MPI_SUCCESS;
    struct schedule *schedule = shared_schedule(call);
    schedule_send(schedule, call->send.buffer, call->root);
    return schedule_run(schedule);
}

static int take_blocks(const struct collective *call)
{
    struct buffer own_place = blocks_at(&call->receive, call->comm->rank);
    int error = shared_copy_own(call, &own_place, &call->send.buffer);
    struct schedule *schedule = NULL;
    for (int peer = 0; peer < call->comm->size; peer++) {
        const struct board_slot *slot =
            peer == call->comm->rank ? NULL : shared_await(call, peer, &error);
        if (!slot)
            continue;
        struct buffer block = blocks_at(&call->receive, peer);
        shared_check_size(call, peer, MAX(slot->size, ~slot->size), &block, &error);
        if (slot->size >= 0) {
            buffer_unpack(&block, 0, MIN(slot->size, buffer_size(&block)), board_data(slot));
        } else {
            schedule = schedule ? schedule : shared_schedule(call);
            schedule_receive(schedule, block, peer);
        }
    }
    board_advance(call->comm->board);
    int later_error = schedule ? schedule_run(schedule) : MPI_SUCCESS;
    return later_error ? later_error : error;
}

int shared_gather(const struct collective *call)
{
    return call->comm->rank == call->root ? take_blocks(call) : give_block(call);
}
