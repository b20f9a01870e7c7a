/* Makes programs that were built for the standard ABI, by any MPI, load mpi-lite. */
#pragma once

#include "mpirun/util.h"

/* Changes the environment in which the program at `path` will start. */
void abi_provide_library(struct strings *environment, const char *path);
