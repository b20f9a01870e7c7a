/* Carries the journal of one rank on another host to mpirun, as wire.h describes. */
#pragma once

#include "trace/journal.h"

/* Takes the value of COLLECTOR_VARIABLE, and gives the room that the journal needs for events. If
 * mpirun cannot be reached, it says so, and the rank goes unrecorded. */
bool courier_connect(const char *invitation, int rank, int64_t *events);

/* On a thread of its own. */
void courier_start(struct journal *journal);

/* Sends what is left. */
void courier_finish(void);
