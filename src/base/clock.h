/* The one clock: monotonic, and the same for every process of a host. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MICROSECOND 1000L
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)

static inline int64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}
