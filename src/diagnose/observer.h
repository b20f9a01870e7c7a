/* What some jobs need at both ends of every call: the lock, the check on threads, recording. */
#pragma once

#include <stdatomic.h>

#include "base/site.h"

extern atomic_bool observer_enabled;

static inline bool observer_is_enabled(void)
{
    return unlikely(atomic_load_explicit(&observer_enabled, memory_order_relaxed));
}

/* On the thread that starts MPI, which is the main one until another calls MPI_Init. */
void observer_start(int thread_level);
void observer_become_main_thread(void);
bool observer_is_main_thread(void);

void observer_enter(const char *function, const void *caller);
void observer_leave(void);
