#include "datatype/bulk.h"

#ifdef __x86_64__

#include <cpuid.h>
#include <immintrin.h>

#include "base/clock.h"
#include "datatype/sanitizer.h"

#define ZEN_3_AND_4 0x19

#define BYTES_BETWEEN_TRIALS (512 * KIB)
#define MAX_TRIAL_PART (8 * KIB)
#define MAX_VOTES 3

static bool has_own_loops;

/* There glibc 2.36 uses "rep movsb", which crawls unless both sides are aligned alike. */
static bool avoids_memcpy;

__attribute__((constructor)) static void choose_loops(void)
{
    unsigned version = 0, unused;
    __get_cpuid(1, &version, &unused, &unused, &unused);
    unsigned family = (version >> 8 & 0xf) + (version >> 20 & 0xff);
    __builtin_cpu_init();
    has_own_loops = __builtin_cpu_supports("avx2") && !sanitizer_is_present();
    avoids_memcpy = has_own_loops && family == ZEN_3_AND_4;
}

/* Of at least a cache line. */
__attribute__((target("avx2"))) static ALWAYS_INLINE void copy_lines(char *to, const char *from,
                                                                     int64_t size, bool streams)
{
    int64_t at = (int64_t)(-(uintptr_t)to % CACHE_LINE);
    memcpy(to, from, at);
#pragma GCC unroll 2
    for (; at + CACHE_LINE <= size; at += CACHE_LINE) {
        __m256i *line = (__m256i *)(to + at);
        __m256i low = _mm256_loadu_si256((const __m256i_u *)(from + at));
        __m256i high = _mm256_loadu_si256((const __m256i_u *)(from + at) + 1);
        if (streams) {
            _mm256_stream_si256(line, low);
            _mm256_stream_si256(line + 1, high);
        } else {
            line[0] = low;
            line[1] = high;
        }
    }
    memcpy(to + at, from + at, size - at);
}

__attribute__((target("avx2"))) static void copy_by_vectors(char *to, const char *from,
                                                            int64_t size)
{
    copy_lines(to, from, size, false);
}

__attribute__((target("avx2"))) static void stream(char *to, const char *from, int64_t size)
{
    copy_lines(to, from, size, true);
    _mm_sfence(); /* or the store that announces the data could overtake it */
}

void bulk_copy_long(char *to, const char *from, int64_t size)
{
    bool overlap = (uintptr_t)to - (uintptr_t)from + size < 2 * (uintptr_t)size;
    if (avoids_memcpy && !overlap)
        copy_by_vectors(to, from, size);
    else
        memmove(to, from, size);
}

void bulk_stream(char *to, const char *from, int64_t size)
{
    if (has_own_loops && size >= BULK_MIN_COPY)
        stream(to, from, size);
    else
        memcpy(to, from, size);
}

static int64_t time_when_stored(void)
{
    _mm_mfence();
    return clock_nanoseconds();
}

/* Copies one part each way. */
static void hold_trial(char *to, const char *from, int64_t part, struct bulk_habit *habit)
{
    int64_t start = time_when_stored();
    bulk_copy_long(to, from, part);
    int64_t middle = time_when_stored();
    stream(to + part, from + part, part);
    int64_t end = time_when_stored();
    /* It has to win clearly, since its readers then go to memory. */
    int votes = habit->votes_to_stream + (4 * (end - middle) < 3 * (middle - start) ? 1 : -1);
    habit->votes_to_stream = MAX(0, MIN(votes, MAX_VOTES));
    habit->until_trial = BYTES_BETWEEN_TRIALS;
}

void bulk_hand_over_long(char *to, const char *from, int64_t size, struct bulk_habit *habit)
{
    habit->until_trial -= size;
    if (habit->until_trial < 0 && has_own_loops) {
        int64_t part = MIN(size / 2, MAX_TRIAL_PART);
        size -= 2 * part;
        hold_trial(to + size, from + size, part, habit);
    }
    if (size >= BULK_MIN_COPY && 2 * habit->votes_to_stream > MAX_VOTES)
        stream(to, from, size);
    else
        bulk_copy(to, from, size);
}

#else

void bulk_copy_long(char *to, const char *from, int64_t size)
{
    memmove(to, from, size);
}

void bulk_stream(char *to, const char *from, int64_t size)
{
    memcpy(to, from, size);
}

void bulk_hand_over_long(char *to, const char *from, int64_t size, struct bulk_habit *)
{
    memcpy(to, from, size);
}

#endif
