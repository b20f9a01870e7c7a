/* Long copies, where memcpy can be several times slower than it need be. */
#pragma once

#include <string.h>

#include "base/compiler.h"

#define BULK_MIN_COPY (2 * KIB)
#define BULK_MIN_HAND_OVER (4 * KIB)

void bulk_copy_long(char *to, const char *from, int64_t size);

/* As memmove. */
static inline void bulk_copy(void *to, const void *from, int64_t size)
{
    if (size <= BULK_MIN_COPY)
        memmove(to, from, size);
    else
        bulk_copy_long(to, from, size);
}

/* As memcpy, but past the caches. That saves reading the old data, if it is in none of them. */
void bulk_stream(char *to, const char *from, int64_t size);

/*
 * What a writer has learnt of some shared memory that it fills again and again. If its readers
 * share no cache with it, an ordinary store must first fetch the line from them, and it is twice as
 * fast to stream past the caches. If they do, that is twice as slow. No topology says which holds,
 * since ranks and virtual CPUs move, so the writer times both ways now and then.
 */
struct bulk_habit {
    int64_t until_trial; /* bytes */
    int votes_to_stream;
};

void bulk_hand_over_long(char *to, const char *from, int64_t size, struct bulk_habit *habit);

/* As memcpy, into memory that another rank will read next. */
static inline void bulk_hand_over(void *to, const void *from, int64_t size,
                                  struct bulk_habit *habit)
{
    if (size < BULK_MIN_HAND_OVER)
        bulk_copy(to, from, size);
    else
        bulk_hand_over_long(to, from, size, habit);
}
