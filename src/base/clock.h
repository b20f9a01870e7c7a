/* The one clock: monotonic, and the same for every process of a host. */
#pragma once

#include <stdint.h>
#include <time.h>

#include "base/compiler.h"
#include "base/yield.h"

#define MICROSECOND 1000L
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static inline int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

/* An idle core is slow to wake, so sleeping pays only for waits that are longer than this. */
#define CLOCK_YIELD_TIME MILLISECOND

/* For when no event would wake us: gives up the core for a fraction of the time waited so far. */
static inline void clock_nap(int64_t idle_time, int64_t longest)
{
    if (idle_time < CLOCK_YIELD_TIME)
        yield_core();
    else
        nanosleep(&(struct timespec){.tv_nsec = MIN(idle_time / 16, longest)}, NULL);
}
