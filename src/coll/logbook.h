/*
 * The messages of a collective do not say where in the program it was called. So each rank
 * remembers its recent calls, and tells a peer that has found a mismatch.
 */
#pragma once

#include "coll/label.h"
#include "p2p/message.h"

struct logged_call {
    struct call_label label;
    struct site site;
};

struct peers_call {
    struct call_label label;
    struct row row;
};

void logbook_open(void);

/* From here on, the other ranks may no longer answer. */
void logbook_close(void);

/* For the call in progress, whose messages have this tag. */
void logbook_add(const struct comm *comm, enum channel channel, int64_t tag,
                 struct call_label label);

/* This rank's call at the point of the message on `route`, whatever its label; or NULL. */
const struct logged_call *logbook_find(const struct route *route);

/* The same for the route's peer. It fails too if the peer stays outside MPI for 3 seconds. */
COLD bool logbook_ask(const struct route *route, struct peers_call *call);
