/* Sees mpirun's children to their end, and decides the job's exit status and its cause. */
#pragma once

#include "mpirun/children.h"
#include "mpirun/output.h"
#include "mpirun/process.h"

/* Call before starting any thread. A timeout of 0 seconds is none. For a remote rank it is only the
 * time at which to ask the rank where it is. */
void supervise_begin(int child_count, double timeout, const struct output_style *style);

/* Follows the events of the PMIx server, whose ranks are the children in the order they start. */
void supervise_watch_server(int event_fd);

/* Starts a child, giving it its stdout, its stderr and its orphan_signal. The name is for
 * messages. Returns false if it cannot start, or the job has been interrupted. */
bool supervise_start(enum child_kind kind, const char *name, int rank, struct process *process);

[[noreturn]] void supervise_to_the_end(void);
