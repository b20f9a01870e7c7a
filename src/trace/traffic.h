/* Records the data that the present call moves. All of these do nothing unless it is recorded. */
#pragma once

#include "coll/collective.h"
#include "p2p/p2p.h"

void traffic_send(const struct route *route, int64_t bytes);

/* A receive that has begun. */
struct posting {
    int site;
    int64_t order; /* from 1; 0 if it is not recorded */
};

struct posting traffic_post(void);
void traffic_receive(struct posting posting, const struct comm *comm, const MPI_Status *status);

/* What to say of the call should it never return. */
void traffic_await(const struct route *route, bool receives);

/* A one-sided access to a rank of `comm`. */
void traffic_access(const struct comm *comm, int rank, int64_t put, int64_t got);

/* What a collective moves, as if each block went straight to the ranks that need it. */
struct cargo {
    const struct comm *comm;
    enum collective_kind kind;
    int64_t given;   /* bytes that this rank passes in */
    int64_t bytes[]; /* for each peer */
};

/* For the caller to free. */
struct cargo *traffic_describe(const struct collective *call);
void traffic_collective(const struct cargo *cargo);
