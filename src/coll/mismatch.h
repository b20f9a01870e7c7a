/* Ranks that disagree about a collective. `peer` is a rank of the communicator. */
#pragma once

#include "coll/label.h"
#include "p2p/message.h"

#define MISMATCH_ADVICE \
    "All ranks of a communicator must call the same collectives in the same order."

/* These describe the error and return its class. The caller may then cite the peer's call. */
COLD int mismatch_of_labels(struct call_label ours, struct call_label theirs, int peer);

/*
 * For a block whose size is not that of its buffer. If it is only short, and no reduction's, the
 * result is right: that returns MPI_SUCCESS, after a warning. `their_call` may be NULL.
 */
COLD int mismatch_of_sizes(struct call_label label, struct site site, int peer, int64_t size,
                           const struct buffer *buffer, const struct row *their_call);

/* The same for a slot on the board, whose call they cite. The first may find nothing wrong. */
COLD int mismatch_in_slot(const struct comm *comm, const struct board_slot *slot, int peer);
COLD int mismatch_in_slot_size(const struct comm *comm, const struct board_slot *slot, int peer,
                               int64_t size, const struct buffer *buffer);

/* The same for a receive of the call at `site`, whose peer is asked for its call. */
COLD int mismatch_in_message(struct call_label label, struct site site, const struct route *route,
                             const struct net_op *receive);

/* For a peer whose earlier calls on the board differed. The first may find nothing to describe. */
COLD bool mismatch_find_unread(const struct comm *comm, int peer);
COLD int mismatch_of_histories(const struct comm *comm, int peer);

COLD struct row mismatch_row_of_slot(const struct comm *comm, const struct board_slot *slot,
                                     int rank);
