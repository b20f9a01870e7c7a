/* Check mode's requests. Each wraps an ordinary one that has not started, and takes it over. */
#pragma once

#include "coll/collective.h"
#include "p2p/p2p.h"

/*
 * `inner` is on CHANNEL_CHECKED. Either leg may be NULL. `copies` says that the send works from a
 * copy of its data, and `blocks` that the program does not run before the request is complete.
 */
struct request *checked_transfer(struct request *inner, const struct leg *send, bool copies,
                                 const struct leg *receive, bool blocks);

/* In place of collective_request() and collective_run(). */
struct request *checked_collective_request(const struct collective *call);
int checked_collective_run(const struct collective *call);

/* The ordinary request inside `request`, or that itself if it is not one of these. */
const struct request *checked_unwrap(const struct request *request);
