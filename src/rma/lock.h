/* The two locks of each rank of a window. The target's program has no part in either. */
#pragma once

#include "rma/window.h"

/* Of one rank's struct lock_words, in whole cache lines. */
int64_t lock_words_size(const struct win *window);

/* The lock of MPI_Win_lock, in the mode that `target->exclusive` gives. It is granted in order. */
void lock_acquire(const struct win *window, struct peer *target);
void lock_release(const struct win *window, struct peer *target);

/* The short turn in which one rank of the host performs an atomic action on the target. */
void lock_begin_turn(const struct peer *target);
void lock_end_turn(const struct peer *target);
