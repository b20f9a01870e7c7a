/* Makes programs that were built for the standard ABI, by any MPI, load mpi-lite. */
#pragma once

#include "mpirun/elf.h"

/* Changes the environment in which such a program will start. */
void abi_provide_library(struct strings *environment, const struct linkage *linkage);
