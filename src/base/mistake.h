/* Reports of a mistake of the program's, in its call at `site`. */
#pragma once

#include "base/site.h"

/* "rank 3: MPI_Send: `fault`", and a row for that call. */
COLD void mistake_begin(struct finding *finding, const char *kind, struct site site,
                        const char *fault);

/* These two report the error last described. */
[[noreturn]] COLD void mistake_end_job(int class, struct site site);

/* Once for each source line. */
COLD void mistake_warn(int class, struct site site);
