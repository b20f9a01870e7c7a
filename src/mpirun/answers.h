/* What the ranks say from their signal handlers: where they are, or how one has crashed. */
#pragma once

#include "mpirun/util.h"

/* Tells the ranks of a one-host job, through their environment, where to leave their answers. */
void answers_expect(int rank_count, struct strings *environment);

/* Asks every child where it is. On other hosts, the ranks print their answers themselves. */
void answers_request(void);

/* Whether a rank that was asked may still be finding out. */
bool answers_are_due(void);

/* Adds a row for each rank that was asked. */
void answers_add_rows(struct finding *finding);

/* NULL unless a rank has left one. */
const char *answers_crash_report(void);
