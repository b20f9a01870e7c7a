/* Hints to the compiler, and the few macros that every layer uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define FLATTENED __attribute__((flatten)) /* all that it calls is inlined */
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

#define CACHE_LINE 64
#define KIB 1024L
#define MIB (1024 * KIB)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ROUND_UP(value, unit) (((value) + (unit) - 1) / (unit) * (unit))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

/* Asks for a cache line that is about to be written. GCC's own needs a flag to say that much. */
static inline void prefetch_to_write(const void *line)
{
#ifdef __x86_64__
    __asm__("prefetchw %0" : : "m"(*(const char *)line));
#else
    __builtin_prefetch(line, 1);
#endif
}

/* The largest power of two that does not exceed `value`, which is positive. */
static inline int power_of_two_within(int value)
{
    return 1 << (31 - __builtin_clz((unsigned)value));
}

/* An index below 2 to the `bits`, which depends on all of `key`. */
static inline size_t hash_bits(uint64_t key, int bits)
{
    return key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash + (unsigned char)*text) * UINT64_C(0x100000001b3);
    return hash;
}

/* For qsort() and tsearch(). */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))
