/* Messages that have arrived, and that no receive has matched. */
#pragma once

#include "p2p/message.h"

/*
 * The route's communicator is NULL if it has been freed. CHANNEL_USER stands for CHANNEL_CHECKED
 * too.
 */
struct stray {
    struct route route;
    int64_t size;
};

/* Takes one out of matching for good, so it is only for a job that is ending. */
bool stray_take(struct stray *stray);

/* Finds the first on one channel of a communicator, and leaves it there. */
bool stray_peek(struct comm *comm, enum channel channel, struct stray *stray);
