/*
 * In check mode, a collective begins with each rank telling every other what its call is. That
 * shows any mismatch with both sides, and makes the collective wait for all ranks, as it may. This
 * does it by messages, and coll/roll_call.h on a board.
 */
#pragma once

#include "coll/algorithm.h"

#define AGREEMENT_NO_DATA (-1) /* as a size */

/*
 * What this rank sends to `peer`, or expects from it; without a type if nothing. In a reduction,
 * both are its own input.
 */
static inline struct buffer agreement_block(const struct collective *call, int peer, bool sending)
{
    struct call_label label = label_of(call);
    if (label_reduces(label) && call->send.buffer.type &&
        !(call->kind == COLL_REDUCE_SCATTER && comm_is_inter(call->comm)))
        return call->send.buffer;
    bool moves_blocks = label.kind >= COLL_BCAST && label.kind <= COLL_ALLTOALL;
    if (moves_blocks && span_holds(span_of_blocks(call, sending), peer))
        return blocks_at(sending ? &call->send : &call->receive, peer);
    return (struct buffer){0};
}

/* For the mismatch last described. */
COLD void agreement_report(const struct comm *comm, int error, struct site site);

struct agreement {
    struct collective exchange; /* to be run first */
    struct comm *comm;
    struct site site;
    struct call_label label;
    struct statement *out, *in;
    struct buffer expected[]; /* from each peer */
};

/* Keeps nothing of `call`. */
struct agreement *agreement_new(const struct collective *call);
void agreement_free(void *agreement);

/* After the exchange. Reports what it finds itself, and returns MPI_SUCCESS for schedule_call(). */
int agreement_check(void *agreement);
