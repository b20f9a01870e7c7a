/* Notices that the program has loaded the CUDA driver, which it often does long after MPI_Init. */
#pragma once

#include <link.h>

#include "base/compiler.h"

/* Leads to NULL only while the driver is certainly not loaded. watch.c says why. */
extern struct link_map *const *cuda_watched_link;

/* The fast path's whole cost in a program that uses no GPU. While false, all memory is the host's.
 */
static inline bool cuda_may_be_loaded(void)
{
    return unlikely(__atomic_load_n(cuda_watched_link, __ATOMIC_RELAXED) != NULL);
}

/* The exact answer. After a "no", cuda_may_be_loaded() is false until another library is loaded. */
bool cuda_is_loaded(void);
