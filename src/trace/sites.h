/* The journal's table of call sites. mpirun finds their lines, so that no rank spends time on it.
 */
#pragma once

#include "base/site.h"
#include "trace/journal.h"

/* Its index in the table, to which it is added if it is new. */
int sites_find(struct journal *journal, struct site site);

/* Whether the call at that index tests for something without waiting. */
bool sites_is_poll(int index);
