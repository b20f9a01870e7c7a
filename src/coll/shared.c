#include "coll/shared.h"

struct bulk_habit shared_habit;

struct schedule *shared_schedule(const struct collective *call)
{
    struct comm *comm = call->comm;
    struct party party = party_at(comm, CHANNEL_BLOCKING, comm->blocking_collectives - 1);
    party.label = comm->board->label;
    return schedule_new(party);
}

int shared_by_messages(const struct collective *call, int error)
{
    struct schedule *schedule = shared_schedule(call);
    (call->kind == COLL_BCAST ? tree_bcast : exchange_every_block)(schedule, call);
    int later_error = schedule_run(schedule);
    return later_error ? later_error : error;
}

int shared_barrier(const struct collective *call)
{
    struct board *board = call->comm->board;
    int error = MPI_SUCCESS;
    board_reserve(board, 0);
    board_post(board, 0);
    for (int peer = 0; peer < call->comm->size; peer++)
        shared_await(call, peer, &error);
    board_advance(board);
    return error;
}
