/* Check mode's requests. Each wraps another that has not started, and takes it over. */
#pragma once

#include "base/settings.h"
#include "coll/collective.h"
#include "p2p/p2p.h"

static inline enum channel checked_users_channel(void)
{
    return settings.check ? CHANNEL_CHECKED : CHANNEL_USER;
}

/*
 * `inner` is on CHANNEL_CHECKED. Either leg may be NULL. `copies` says that the send works from a
 * copy of its data, and `blocks` that the program does not run before the request is complete.
 */
struct request *checked_transfer(struct request *inner, const struct leg *send, bool copies,
                                 const struct leg *receive, bool blocks);

struct request *checked_collective(struct request *inner, const struct collective *call);

/* In place of collective_run(). */
int checked_collective_run(const struct collective *call);

/* The ordinary request inside `request`, or that itself if it is neither checked nor recorded. */
const struct request *checked_unwrap(const struct request *request);

/* At shutdown. */
void checked_close(void);
