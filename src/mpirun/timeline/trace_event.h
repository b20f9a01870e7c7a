/* The timeline in the Trace Event format, which Perfetto opens. A rank is a process there. */
#pragma once

#include "mpirun/timeline/timeline.h"

#include <stdio.h>

void trace_event_write(FILE *stream, const struct run *run, const struct timeline *timeline);
