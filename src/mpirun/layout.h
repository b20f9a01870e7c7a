/* Which program each rank runs, and on which host. */
#pragma once

#include "mpirun/options.h"

struct layout {
    int size;
    int *app_of_rank;
    const char **host_of_rank;
    struct hosts hosts; /* the hosts in use; slots is each one's number of ranks */
};

/* Fills in the options' missing hosts and rank counts too. The result depends on nothing but the
 * completed options, so every host that is given them arrives at the same layout. */
struct layout layout_make(struct options *options);

bool layout_is_all_here(const struct layout *layout);
