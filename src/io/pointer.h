/*
 * The shared file pointer: a counter in rank 0's memory, so that no file is left if the job dies.
 * The ranks of its host map it. The others ask rank 0, which answers whenever it is inside MPI.
 */
#pragma once

#include "boot/segment.h"
#include "comm/comm.h"

struct shared_pointer {
    struct comm *comm;
    struct segment memory;                 /* empty on a rank that must ask */
    const struct shared_pointer *original; /* in rank 0's process */
};

/* Collective. The pointer starts at 0. Whatever the outcome, shared_pointer_close() follows. */
int shared_pointer_open(struct shared_pointer *pointer, struct comm *comm);

/* Only when all ranks have stopped using it. */
void shared_pointer_close(const struct shared_pointer *pointer);

/* Returns the value from before. */
int64_t shared_pointer_add(const struct shared_pointer *pointer, int64_t amount);

/* For rank 0, while the others wait in a collective. */
void shared_pointer_set(const struct shared_pointer *pointer, int64_t value);

/* Collective: adds each rank's amount in rank order, and gives the value from before this one's. */
int shared_pointer_add_in_order(const struct shared_pointer *pointer, int64_t amount,
                                int64_t *before);
