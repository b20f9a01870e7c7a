#include "coll/shared.h"

#include "base/error.h"

static const char *const kind_names[COLL_KINDS] = {
    [COLL_BARRIER] = "MPI_Barrier",
    [COLL_BCAST] = "MPI_Bcast",
    [COLL_GATHER] = "MPI_Gather",
    [COLL_SCATTER] = "MPI_Scatter",
    [COLL_ALLGATHER] = "MPI_Allgather, or is making a communicator",
    [COLL_ALLTOALL] = "MPI_Alltoall",
    [COLL_REDUCE] = "MPI_Reduce",
    [COLL_ALLREDUCE] = "MPI_Allreduce",
    [COLL_REDUCE_SCATTER] = "MPI_Reduce_scatter",
    [COLL_SCAN] = "MPI_Scan",
    [COLL_EXSCAN] = "MPI_Exscan",
};

int shared_mismatch(const struct board_label *ours, const struct board_label *theirs, int peer)
{
    if (theirs->kind != ours->kind)
        return error_set(MPI_ERR_NOT_SAME,
                         "at this point rank %d called %s. All ranks of a communicator must call "
                         "the same collectives in the same order",
                         peer, kind_names[theirs->kind]);
    if (theirs->root != ours->root)
        return error_set(MPI_ERR_ROOT, "root = %d, but rank %d gave root = %d", ours->root, peer,
                         theirs->root);
    return error_set(MPI_ERR_OP, "op = %s, but rank %d gave %s", op_name_of(ours->op), peer,
                     op_name_of(theirs->op));
}

int shared_barrier(const struct collective *call, const struct party *party)
{
    struct board *board = call->comm->board;
    int error = MPI_SUCCESS;
    board_reserve(board, 0);
    board_post(board, shared_label(call, 0));
    for (int peer = 0; peer < party->size; peer++)
        shared_await(call, peer, &error);
    board_advance(board);
    return error;
}
