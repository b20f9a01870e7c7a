/* --profile and --trace: gives the ranks their journals, and turns those into the results. */
#pragma once

#include "mpirun/layout.h"

/* One of these three comes first, and does nothing unless the job is to be recorded. The first
 * returns whether it is, in which case each rank takes one more open file. */
bool recording_begin_here(const struct options *options, const struct layout *layout);
void recording_begin_elsewhere(const struct options *options, const struct layout *layout,
                               struct strings *runtimes_environment);
/* For one rank of such a job. It starts a thread. */
void recording_begin_remote_rank(int rank, int size, struct strings *environment);

/* In a job on this host: makes a rank's journal, and names it in the rank's environment. */
void recording_add_rank(int rank, struct strings *environment);

/* Once the supervisor may start threads. */
void recording_start(void);

/* `child` counts from 0. `fatal_signal` is 0 unless one that mpirun did not send killed it. */
void recording_note_exit(int child, int fatal_signal);

struct recording_outcome {
    char *message; /* to print, or NULL */
    bool failed;
};

/* When the children have gone. `report` is what mpirun has to say of the job's end. */
struct recording_outcome recording_finish(int status, const char *report);
