/* Messages and collectives between the even and the odd ranks. */
#include "test.h"

static int side, own_rank, own_size, remote_size;

/* Of the remote rank `peer`, in the world. */
static int world_rank_of(int peer)
{
    return 2 * peer + !side;
}

static int remote_sum(void)
{
    return remote_size * (remote_size - side);
}

static void rooted_collectives(MPI_Comm inter)
{
    /* The root is the last of the even ranks. */
    int even_last = (size - 1) / 2;
    int root = side ? even_last : own_rank == even_last ? MPI_ROOT : MPI_PROC_NULL;
    int value = rank, sum = -1, *all = new_ints(remote_size);
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, &value, 1, MPI_INT, root, inter);
    EXPECT_EQ(value, side ? 2 * even_last : rank);
    COLLECTIVE(MPI_Reduce, MPI_Ireduce, &rank, &sum, 1, MPI_INT, MPI_SUM, root, inter);
    EXPECT_EQ(sum, root == MPI_ROOT ? remote_sum() : -1);
    COLLECTIVE(MPI_Gather, MPI_Igather, &rank, 1, MPI_INT, all, 1, MPI_INT, root, inter);
    COLLECTIVE(MPI_Scatter, MPI_Iscatter, all, 1, MPI_INT, &value, 1, MPI_INT, root, inter);
    EXPECT_EQ(value, rank);
}

static void unrooted_collectives(MPI_Comm inter)
{
    int sum, *all = new_ints(remote_size), *back = new_ints(remote_size);
    COLLECTIVE(MPI_Barrier, MPI_Ibarrier, inter);
    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, &rank, &sum, 1, MPI_INT, MPI_SUM, inter);
    EXPECT_EQ(sum, remote_sum());
    COLLECTIVE(MPI_Allgather, MPI_Iallgather, &rank, 1, MPI_INT, all, 1, MPI_INT, inter);
    COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, all, 1, MPI_INT, back, 1, MPI_INT, inter);
    for (int peer = 0; peer < remote_size; peer++)
        EXPECT(all[peer] == world_rank_of(peer) && back[peer] == rank);

    int *vector = new_ints(own_size * remote_size);
    for (int i = 0; i < own_size * remote_size; i++)
        vector[i] = rank + i;
    COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, vector, all, remote_size,
               MPI_INT, MPI_SUM, inter);
    for (int i = 0; i < remote_size; i++)
        EXPECT_EQ(all[i], remote_sum() + remote_size * (own_rank * remote_size + i));
}

static void exercise(MPI_Comm inter)
{
    int flag, got;
    MPI_Status status;
    MPI_Comm_test_inter(inter, &flag);
    MPI_Comm_rank(inter, &own_rank);
    MPI_Comm_size(inter, &own_size);
    MPI_Comm_remote_size(inter, &remote_size);
    EXPECT(flag && own_rank == rank / 2 && own_size + remote_size == size);
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, 0, 0, inter, &request);
    for (int i = 0; own_rank == 0 && i < remote_size; i++) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, inter, &status);
        EXPECT_EQ(got, world_rank_of(status.MPI_SOURCE));
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (form = 0; form < FORMS; form++) {
        rooted_collectives(inter);
        unrooted_collectives(inter);
    }
    MPI_Comm_free(&inter);
}

void run_tests(void)
{
    if (size == 1)
        return;
    MPI_Comm half, inter, made;
    MPI_Request request;
    int merged_rank;
    side = rank % 2;
    MPI_Comm_split(WORLD, side, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, !side, 9, &inter);
    MPI_Comm_free(&half);

    MPI_Comm_dup(inter, &made);
    exercise(made);
    MPI_Comm_idup(inter, &made, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    exercise(made);
    MPI_Comm_split(inter, 0, rank, &made);
    exercise(made);
    MPI_Comm_split(inter, side, 0, &made); /* no color is on both sides */
    EXPECT(made == MPI_COMM_NULL);

    MPI_Intercomm_merge(inter, !side, &made);
    MPI_Comm_rank(made, &merged_rank);
    EXPECT_EQ(merged_rank, side ? own_rank : remote_size + own_rank);
    MPI_Barrier(made);
    MPI_Comm_free(&made);
    exercise(inter);
}
