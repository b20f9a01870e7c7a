/* The standard's names for kinds of memory, in info objects. */
#pragma once

#include "base/info.h"

/* Sets mpi_memory_alloc_kinds to a mark, since finding the true value initializes CUDA. */
struct info *memory_kinds_announce(struct info *info);

/* A value, which may be NULL, as the program is to see it. */
const char *memory_kinds_reveal(const char *value);

/* Whether the hints, which may be NULL, ask MPI_Alloc_mem for pinned memory. */
int memory_kinds_ask_pinned(const struct info *hints, bool *pinned);
