/* Splitting by what ranks share: a host, or a part of its hardware. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "boot/hardware.h"
#include "boot/job.h"
#include "coll/collective.h"
#include "construct/construct.h"

#define SHARED_MEMORY "mpi_shared_memory"

/* The color that a rank would have at each kind of hardware. */
struct placement {
    int64_t colors[HARDWARE_KIND_COUNT];
};

static int64_t color_of(const char *kind)
{
    int part = strcmp(kind, SHARED_MEMORY) == 0 ? 0 : hardware_enclosing_part(kind);
    return part == HARDWARE_NONE ? MPI_UNDEFINED : (int64_t)job.local_ranks[0] << 32 | part;
}

/* The largest kind of part at which this rank is set apart from some other, or -1. */
static int first_dividing_level(const struct placement *all, int count,
                                const struct placement *mine)
{
    for (int level = 0; level < HARDWARE_KIND_COUNT; level++)
        for (int rank = 0; mine->colors[level] != MPI_UNDEFINED && rank < count; rank++)
            if (all[rank].colors[level] != mine->colors[level])
                return level;
    return -1;
}

int construct_split_type(struct comm *comm, int split_type, const char *resource, int key,
                         struct comm **made, const char **level)
{
    /* A rank that gives MPI_UNDEFINED cannot know what the others need, so all exchange this. */
    bool unguided = split_type == MPI_COMM_TYPE_HW_UNGUIDED;
    struct placement mine;
    for (int i = 0; i < HARDWARE_KIND_COUNT; i++)
        mine.colors[i] = unguided ? color_of(hardware_kinds[i]) : MPI_UNDEFINED;
    struct placement *all = memory_alloc(comm->peer_count, sizeof *all);
    int error = collective_allgather_bytes(comm, &mine, all, sizeof mine);

    *level = NULL;
    if (split_type == MPI_COMM_TYPE_SHARED) {
        *level = SHARED_MEMORY;
    } else if (unguided && !error) {
        int found = first_dividing_level(all, comm->peer_count, &mine);
        *level = found < 0 ? NULL : hardware_kinds[found];
    } else if (split_type != MPI_UNDEFINED) {
        *level = resource;
    }
    free(all);
    *made = NULL;
    return error ? error
                 : construct_split(comm, *level ? color_of(*level) : MPI_UNDEFINED, key, made);
}
