/* Hints to the compiler, and the few macros that every layer uses. */
#pragma once

#include <stddef.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

#define CACHE_LINE 64
#define KIB 1024L
#define MIB (1024 * KIB)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, unit) (((value) + (unit)-1) / (unit) * (unit))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The largest power of two that does not exceed `value`, which is positive. */
static inline int power_of_two_within(int value)
{
    return 1 << (31 - __builtin_clz((unsigned)value));
}
