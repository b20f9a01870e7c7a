/*
 * The commands for one target that have not left yet. They go as one active message at the next
 * poll, so a run of small accesses and the flush that ends it cost one trip over the network.
 */
#pragma once

#include "net/net.h"
#include "progress/progress.h"

#define CONVOY_MAX_SIZE (NET_MAX_EAGER - 64)

/* It starts zeroed. */
struct convoy {
    struct net_op *op; /* NULL if nothing is waiting; its `packed_copy` has the bytes */
    size_t size, capacity;
    int rank; /* in the job */
    struct task task;
};

static inline bool convoy_has_room(const struct convoy *convoy, int64_t size)
{
    return convoy->op && convoy->size + size <= CONVOY_MAX_SIZE;
}

/* Sends off what is waiting. `op` is pending until the new one has left; free its copy then. */
void convoy_begin(struct convoy *convoy, struct net_op *op, int rank);

/* Returns where to write the new bytes. */
char *convoy_extend(struct convoy *convoy, int64_t size);
