/* The standard's names for kinds of memory, in info objects. */
#pragma once

#include <stdbool.h>

#include "base/info.h"

/* "mpi,system", and ",cuda" if there is a driver and a device. Finding out initializes CUDA. */
const char *memory_kinds_supported(void);

/* Sets mpi_memory_alloc_kinds to a mark that stands for that string, and so initializes nothing. */
struct info *memory_kinds_announce(struct info *info);

/* A value, which may be NULL, as the program is to see it. */
const char *memory_kinds_reveal(const char *value);

/* Whether the hints, which may be NULL, ask MPI_Alloc_mem for pinned memory. */
int memory_kinds_ask_pinned(const struct info *hints, bool *pinned);
