/* The ranks of a communicator choose their GPUs together. */
#pragma once

#include "comm/comm.h"

/* Makes the chosen device current. If any rank can have none, all fail with the same words. */
int gpu_choose(struct comm *comm, int *ordinal);
