/* The parts of this host to which the process is bound, from a topology loaded on first use. */
#pragma once

#include <stdint.h>

#define HARDWARE_NONE (-1)
#define HARDWARE_KIND_COUNT 9

/* The kinds of part, from the largest to the smallest, as "hwloc://Package". */
extern const char *const hardware_kinds[HARDWARE_KIND_COUNT];

/*
 * Which part of this kind holds every CPU that this thread may use. HARDWARE_NONE if no single one
 * does, or if the kind is unknown. The "hwloc://" may be left out.
 */
int hardware_enclosing_part(const char *kind);

/* Of the last level, as far as one CPU can use it. This loads no topology. */
bool hardware_cache_is_filled_by(int64_t size);

void hardware_unload(void);
const char *hardware_library_version(void);
