#include "comm/spread.h"

#include <stdlib.h>

#include "base/memory.h"
#include "boot/job.h"
#include "net/directory.h"

static int *leaders; /* by rank, plus 1; 0 until it is looked up */

static int leader_of(int rank)
{
    if (!leaders)
        leaders = memory_zeroed(job.size, sizeof *leaders);
    if (!leaders[rank])
        leaders[rank] = directory_lookup(rank)->leader + 1;
    return leaders[rank];
}

static bool begins_run(const struct group *group, int rank)
{
    return rank == 0 || leader_of(group->members[rank]) != leader_of(group->members[rank - 1]);
}

struct spread *spread_find(const struct group *group)
{
    int count = 0;
    for (int rank = 0; rank < group->size; rank++)
        count += begins_run(group, rank);
    struct spread *spread = memory_zeroed(1, sizeof *spread + (count + 1) * sizeof *spread->starts);
    for (int rank = 0; rank < group->size; rank++) {
        if (begins_run(group, rank))
            spread->starts[spread->run_count++] = rank;
        if (rank == group->rank)
            spread->own_run = spread->run_count - 1;
    }
    spread->starts[count] = group->size;
    return spread;
}

int spread_count_hosts(const struct group *group)
{
    bool *is_counted = memory_zeroed(job.size, sizeof *is_counted); /* by leader */
    int count = 0;
    for (int rank = 0; rank < group->size; rank++) {
        bool *counted = &is_counted[leader_of(group->members[rank]) - 1];
        count += !*counted;
        *counted = true;
    }
    free(is_counted);
    return count;
}

void spreads_close(void)
{
    free(leaders);
    leaders = NULL;
}
