/* The collectives that synchronize or move data. */
#include <stdlib.h>

#include <mpi-ext.h>

#include "api/collective_forms.h"
#include "base/memory.h"

/* Parameters that several calls share, and the sides that they make. */
#define SEND_ONE(count_t) const void *sendbuf, count_t sendcount, MPI_Datatype sendtype
#define RECEIVE_ONE(count_t) void *recvbuf, count_t recvcount, MPI_Datatype recvtype
#define EQUAL(count_t, displacement_t) SEND_ONE(count_t), RECEIVE_ONE(count_t), MPI_Comm comm
#define ALLGATHERV(count_t, displacement_t)                                                      \
    SEND_ONE(count_t), void *recvbuf, const count_t recvcounts[], const displacement_t displs[], \
        MPI_Datatype recvtype, MPI_Comm comm
#define ALLTOALLV(count_t, displacement_t)                                           \
    const void *sendbuf, const count_t sendcounts[], const displacement_t sdispls[], \
        MPI_Datatype sendtype, void *recvbuf, const count_t recvcounts[],            \
        const displacement_t rdispls[], MPI_Datatype recvtype, MPI_Comm comm
#define ALLTOALLW(count_t, displacement_t)                                           \
    const void *sendbuf, const count_t sendcounts[], const displacement_t sdispls[], \
        const MPI_Datatype sendtypes[], void *recvbuf, const count_t recvcounts[],   \
        const displacement_t rdispls[], const MPI_Datatype recvtypes[], MPI_Comm comm

#define SENT SIDE(sendbuf, sendcount, sendtype)
#define RECEIVED SIDE(recvbuf, recvcount, recvtype)
#define GATHERED SIDE_V(recvbuf, recvcounts, displs, recvtype)
#define BOTH_V \
    SIDE_V(sendbuf, sendcounts, sdispls, sendtype), SIDE_V(recvbuf, recvcounts, rdispls, recvtype)
#define BOTH_W \
    SIDE_W(sendbuf, sendcounts, sdispls, sendtypes), SIDE_W(recvbuf, recvcounts, rdispls, recvtypes)

static int barrier(struct form *form, MPI_Comm comm)
{
    form_begin(form, COLL_BARRIER, comm);
    return form_end(form);
}

FORMS_OF_SIZE(MPI_Barrier, MPI_Ibarrier, , FLATTENED, MPI_Comm comm, barrier, comm)

static int compare_ints(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

int MPIX_Barrier_ranks(int count, const int ranks[], MPI_Comm comm)
{
    struct call call = CALL;
    struct comm *on = ARG_INTRACOMM(&call, comm);
    ARG_COUNT(&call, count);
    if (call_ok(&call))
        arg_distinct_ranks(&call, ranks, count, on->size);
    if (call_ok(&call)) {
        int *sorted = memory_copy(ranks, count, sizeof *ranks);
        qsort(sorted, count, sizeof *sorted, compare_ints);
        if (bsearch(&on->rank, sorted, count, sizeof *sorted, compare_ints))
            call.error = collective_among(on, sorted, count, 0, NULL, NULL, 0);
        free(sorted);
    }
    return call_end(&call);
}

static int bcast(struct form *form, const struct side *data, int root, MPI_Comm comm)
{
    form_begin(form, COLL_BCAST, comm);
    struct role role = form_root(form, root);
    if (role.is_root || role.is_leaf)
        form->collective->send.buffer = form->collective->receive.buffer =
            arg_buffer(&form->call, &data->names, data->start, data->count, data->type);
    return form_end(form);
}

#define BCAST(count_t, displacement_t) \
    void *buffer, count_t count, MPI_Datatype datatype, int root, MPI_Comm comm

FORMS(MPI_Bcast, MPI_Ibcast, BCAST, bcast, SIDE(buffer, count, datatype), root, comm)

/* Where a rank has a block for every peer on one side, and its own block on the other. */
static void describe_own_and_all(struct form *form, const struct side *own_side, struct blocks *own,
                                 const struct side *all_side, struct blocks *all)
{
    const struct comm *comm = form->collective->comm;
    form_blocks(form, all_side, comm->peer_count, all);
    if (form_in_place(form, own_side->start, true)) {
        own->buffer = blocks_at(all, comm->rank);
        return;
    }
    form_block(form, own_side, own);
    if (call_ok(&form->call) && !comm_is_inter(comm))
        form_distinct(form, own->buffer, blocks_at(all, comm->rank));
}

static int rooted(struct form *form, enum collective_kind kind, const struct side *sent,
                  const struct side *received, int root, MPI_Comm comm)
{
    const struct comm *on = form_begin(form, kind, comm);
    struct role role = form_root(form, root);
    bool gathers = kind == COLL_GATHER;
    const struct side *own_side = gathers ? sent : received;
    const struct side *all_side = gathers ? received : sent;
    struct blocks *own = gathers ? &form->collective->send : &form->collective->receive;
    struct blocks *all = gathers ? &form->collective->receive : &form->collective->send;
    if (role.is_root && role.is_leaf)
        describe_own_and_all(form, own_side, own, all_side, all);
    else if (role.is_root)
        form_blocks(form, all_side, on->peer_count, all);
    else if (role.is_leaf)
        form_block(form, own_side, own);
    return form_end(form);
}

#define ROOTED(count_t, displacement_t) \
    SEND_ONE(count_t), RECEIVE_ONE(count_t), int root, MPI_Comm comm
#define GATHERV(count_t, displacement_t)                                                         \
    SEND_ONE(count_t), void *recvbuf, const count_t recvcounts[], const displacement_t displs[], \
        MPI_Datatype recvtype, int root, MPI_Comm comm
#define SCATTERV(count_t, displacement_t)                                           \
    const void *sendbuf, const count_t sendcounts[], const displacement_t displs[], \
        MPI_Datatype sendtype, RECEIVE_ONE(count_t), int root, MPI_Comm comm

FORMS(MPI_Gather, MPI_Igather, ROOTED, rooted, COLL_GATHER, SENT, RECEIVED, root, comm)
FORMS(MPI_Gatherv, MPI_Igatherv, GATHERV, rooted, COLL_GATHER, SENT, GATHERED, root, comm)
FORMS(MPI_Scatter, MPI_Iscatter, ROOTED, rooted, COLL_SCATTER, SENT, RECEIVED, root, comm)
FORMS(MPI_Scatterv, MPI_Iscatterv, SCATTERV, rooted, COLL_SCATTER,
      SIDE_V(sendbuf, sendcounts, displs, sendtype), RECEIVED, root, comm)

static int allgather(struct form *form, const struct side *sent, const struct side *received,
                     MPI_Comm comm)
{
    form_begin(form, COLL_ALLGATHER, comm);
    if (call_ok(&form->call))
        describe_own_and_all(form, sent, &form->collective->send, received,
                             &form->collective->receive);
    return form_end(form);
}

FORMS(MPI_Allgather, MPI_Iallgather, EQUAL, allgather, SENT, RECEIVED, comm)
FORMS(MPI_Allgatherv, MPI_Iallgatherv, ALLGATHERV, allgather, SENT, GATHERED, comm)

static int alltoall(struct form *form, const struct side *sent, const struct side *received,
                    MPI_Comm comm)
{
    const struct comm *on = form_begin(form, COLL_ALLTOALL, comm);
    if (!call_ok(&form->call))
        return form_end(form);
    struct collective *collective = form->collective;
    form_blocks(form, received, on->peer_count, &collective->receive);
    if (form_in_place(form, sent->start, true))
        collective->send = collective->receive;
    else
        form_blocks(form, sent, on->peer_count, &collective->send);
    if (call_ok(&form->call))
        form_distinct(form, blocks_at(&collective->send, 0), blocks_at(&collective->receive, 0));
    return form_end(form);
}

FORMS(MPI_Alltoall, MPI_Ialltoall, EQUAL, alltoall, SENT, RECEIVED, comm)
FORMS(MPI_Alltoallv, MPI_Ialltoallv, ALLTOALLV, alltoall, BOTH_V, comm)
FORMS(MPI_Alltoallw, MPI_Ialltoallw, ALLTOALLW, alltoall, BOTH_W, comm)

static int neighbors(struct form *form, bool sends_one_block, const struct side *sent,
                     const struct side *received, MPI_Comm comm)
{
    const struct comm *on = form_begin(form, COLL_NEIGHBORS, comm);
    REQUIRE(&form->call, on->topology, MPI_ERR_TOPOLOGY, "%s has no topology", comm_label(on));
    if (!call_ok(&form->call))
        return form_end(form);
    int targets = on->topology->destinations.count;
    int sources = on->topology->sources.count;
    if (targets && sends_one_block)
        form_block(form, sent, &form->collective->send);
    else if (targets)
        form_blocks(form, sent, targets, &form->collective->send);
    if (sources)
        form_blocks(form, received, sources, &form->collective->receive);
    return form_end(form);
}

#define NEIGHBOR_W(count_t, displacement_t) ALLTOALLW(count_t, MPI_Aint)

FORMS(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, EQUAL, neighbors, true, SENT, RECEIVED, comm)
FORMS(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, ALLGATHERV, neighbors, true, SENT,
      GATHERED, comm)
FORMS(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, EQUAL, neighbors, false, SENT, RECEIVED, comm)
FORMS(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, ALLTOALLV, neighbors, false, BOTH_V, comm)
FORMS(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, NEIGHBOR_W, neighbors, false, BOTH_W, comm)
