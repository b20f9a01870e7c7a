/* Keeps copies of the journals of a job on several hosts, as wire.h describes. */
#pragma once

#include "mpirun/wire.h"
#include "trace/journal.h"

/* Listens, and returns the value of COLLECTOR_VARIABLE. Each journal has room for `events`. */
char *collector_open(struct journal **journals, int size, int64_t events);

void collector_start(void);

/* After this the copies do not change. Returns the time at which a courier was last heard. */
int64_t collector_close(void);
