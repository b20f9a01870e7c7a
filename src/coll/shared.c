#include "coll/shared.h"

struct bulk_habit shared_habit;

int shared_barrier(const struct collective *call, const struct party *party)
{
    struct board *board = call->comm->board;
    int error = MPI_SUCCESS;
    board_reserve(board, 0);
    board_post(board, 0);
    for (int peer = 0; peer < party->size; peer++)
        shared_await(call, peer, &error);
    board_advance(board);
    return error;
}
