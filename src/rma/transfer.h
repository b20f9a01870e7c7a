/* The origin's side of accesses that go through UCX, as RMA, atomics or commands. */
#pragma once

#include "rma/access.h"

/* `target` and `span` count from the window's base. The transfer lasts until it is tidied away. */
struct transfer *transfer_start(const struct access *access, const struct buffer *target,
                                struct range span);

/* A request that is complete when the transfer's buffers are free. `transfer` may be NULL. */
struct request *transfer_request(const struct win *window, struct transfer *transfer);

/* Frees the finished transfers to `rank`, and makes progress if many remain. */
void transfers_tidy(struct win *window, int rank);

/* How far an access has got. */
enum arrival {
    ARRIVAL_NONE,   /* its buffers are free */
    ARRIVAL_QUEUED, /* the target will have it, if only in its inbox, before any later message */
    ARRIVAL_DONE,   /* it has had its effect */
};

/* Adds transfers that finish only when the earlier ones have got that far. */
void transfers_confirm(struct win *window, int rank, enum arrival arrival);

/* Waits for the transfers started so far. Fails if the target has told of refusing one. */
int transfers_wait(struct win *window, int rank);
