/* What some jobs need at both ends of every call: the lock, the check on threads, recording. */
#pragma once

#include <stdatomic.h>

#include "base/site.h"

extern atomic_bool observer_enabled;

static inline bool observer_is_enabled(void)
{
    return unlikely(atomic_load_explicit(&observer_enabled, memory_order_relaxed));
}

/* On the thread that starts MPI. */
void observer_start(int thread_level);

COLD void observer_enter(const char *function, const void *caller);
COLD void observer_leave(void);
