/* How a communicator is spread over hosts: as runs of consecutive ranks that share one. */
#pragma once

#include "comm/group.h"

struct spread {
    int run_count;
    int own_run;
    int starts[]; /* of each run, and then the size of the group */
};

/* For the caller to free. Its runs are the same on every member. */
struct spread *spread_find(const struct group *group);

int spread_count_hosts(const struct group *group);

void spreads_close(void);
