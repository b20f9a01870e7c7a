/* Collective operations. Every call, in every form, is described by one struct collective. */
#pragma once

#include "comm/comm.h"
#include "datatype/op.h"
#include "progress/request.h"

/* The v and w forms are the same kinds, with other blocks. */
enum collective_kind {
    COLL_BARRIER,
    COLL_BCAST,
    COLL_GATHER,
    COLL_SCATTER,
    COLL_ALLGATHER,
    COLL_ALLTOALL,
    COLL_NEIGHBORS,
    COLL_REDUCE,
    COLL_ALLREDUCE,
    COLL_REDUCE_SCATTER,
    COLL_SCAN,
    COLL_EXSCAN,
    COLL_KINDS,
};

/* One side of a collective: a block of data for each peer. */
struct blocks {
    struct buffer buffer;         /* the first block, unless the arrays say otherwise */
    bool consecutive;             /* the blocks follow each other; if not, all are the first */
    struct numbers counts;        /* of the v and w forms; otherwise the values are NULL */
    struct numbers displacements; /* in extents of the type, or with `types` in bytes */
    const MPI_Datatype *types;    /* of the w forms */
};

/*
 * A side that this rank does not use is zeroed. With MPI_IN_PLACE, both sides describe the same
 * memory. A reduction uses the two buffers alone, and COLL_REDUCE_SCATTER also `receive.counts`.
 */
struct collective {
    enum collective_kind kind;
    int root;
    struct comm *comm;
    struct op *op;
    bool in_place;
    bool is_implied; /* it is the library's own, as a part of another call */
    struct blocks send, receive;
};

static inline bool collective_is_root(const struct collective *call)
{
    return call->root == (comm_is_inter(call->comm) ? MPI_ROOT : call->comm->rank);
}

static inline int64_t blocks_count(const struct blocks *blocks, int peer)
{
    return blocks->counts.values ? numbers_at(blocks->counts, peer) : blocks->buffer.count;
}

static inline struct buffer blocks_at(const struct blocks *blocks, int peer)
{
    const struct buffer *first = &blocks->buffer;
    if (!blocks->counts.values)
        return blocks->consecutive ? buffer_slice(first, peer * first->count, first->count)
                                   : *first;
    int64_t count = numbers_at(blocks->counts, peer);
    int64_t displacement = numbers_at(blocks->displacements, peer);
    if (!blocks->types)
        return buffer_slice(first, displacement, count);
    return (struct buffer){(void *)((uintptr_t)first->base + displacement), count,
                           count ? handle_object(blocks->types[peer]) : basic_byte, first->gpu};
}

int collective_run(const struct collective *call);

/* For request_issue(). The request keeps nothing of `call` but the buffers. */
struct request *collective_request(const struct collective *call);

int collective_barrier(struct comm *comm);

/* For the library's own data: `size` bytes from each peer of `comm`, in rank order. */
struct collective collective_describe_allgather(struct comm *comm, const void *mine, void *all,
                                                int64_t size);
struct collective collective_describe_alltoall(struct comm *comm, const void *out, void *in,
                                               int64_t size);
int collective_allgather_bytes(struct comm *comm, const void *mine, void *all, int64_t size);
int collective_alltoall_bytes(struct comm *comm, const void *out, void *in, int64_t size);
int collective_bcast_bytes(struct comm *comm, void *data, int64_t size, int root);

/* An allgather, or with size 0 a barrier, among the listed ranks alone. They include this one. */
int collective_among(struct comm *comm, const int *ranks, int count, int tag, const void *mine,
                     void *all, int64_t size);
