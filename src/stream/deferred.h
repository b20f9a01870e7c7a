/*
 * Work that another thread hands to the program's. CUDA's threads tell us that a graph is gone, and
 * the relay that a transfer is, but neither may touch anything else of ours.
 */
#pragma once

struct deferred {
    struct deferred *next;
    void (*run)(struct deferred *deferred);
};

/* Takes a struct deferred. It never blocks, and is safe from any thread, even after MPI_Finalize.
 */
void defer(void *deferred);

void deferred_run_all(void);
