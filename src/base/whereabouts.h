/*
 * What ranks tell the mpirun of a one-host job from a signal handler, through a file that it names
 * in a variable. The file begins with room for the report of a crash, which mpirun prints after all
 * other output. A record for each rank follows, which WHEREABOUTS_SIGNAL or Ctrl-C has filled in.
 */
#pragma once

#include <signal.h>
#include <sys/types.h>

#include "base/finding.h"

#define WHEREABOUTS_VARIABLE "MPI_LITE_WHEREABOUTS"

/* A process that does not expect it ignores it. */
#define WHEREABOUTS_SIGNAL SIGURG

struct whereabouts {
    pid_t process; /* from MPI_Init on; it may not be the one that mpirun started */
    bool is_known;
    struct row row;
};

static inline off_t whereabouts_place(int rank)
{
    return FINDING_TEXT_SIZE + rank * (off_t)sizeof(struct whereabouts);
}
