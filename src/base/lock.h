/*
 * MPI_THREAD_MULTIPLE is one recursive lock. An entry point holds it from its beginning to its end,
 * except while it waits or runs a callback of the user's other than an operator. Other programs
 * only test a flag.
 */
#pragma once

#include <stdatomic.h>

#include "base/site.h"

extern atomic_bool lock_enabled;

static inline bool lock_is_enabled(void)
{
    return unlikely(atomic_load_explicit(&lock_enabled, memory_order_relaxed));
}

COLD void lock_take_enabled(void);
COLD void lock_drop_enabled(void);

static inline void lock_take(void)
{
    if (lock_is_enabled())
        lock_take_enabled();
}

static inline void lock_drop(void)
{
    if (lock_is_enabled())
        lock_drop_enabled();
}

struct lock_pause {
    int depth;
    struct site site; /* which the calls in between would overwrite */
};

/* Lets go of the lock however often this thread has taken it, and takes it back. */
struct lock_pause lock_suspend(void);
void lock_resume(struct lock_pause pause);

/* Yields the core: now, or if this thread holds the lock, once it has dropped that. */
void lock_yield(void);
