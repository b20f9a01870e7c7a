/*
 * A property test defines run_round(), which makes up a case and compares it with a model. The
 * variables SEED and ROUNDS choose other cases than the usual ones.
 */
#pragma once

#include "../mpi/test.h"

void run_round(void);

/* Random numbers from 0 up to `bound`: the same sequence on all ranks, and one for each rank. */
int below(int bound);
int privately_below(int bound);

/* Up to `limit`, with small and large ones about equally likely. The same on all ranks. */
int any_count(int limit);
