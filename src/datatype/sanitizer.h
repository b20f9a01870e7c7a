/*
 * A program built with AddressSanitizer has our calls to memcpy checked, but not our own loops. So
 * those show it the user's memory that they touch.
 */
#pragma once

#include <stddef.h>

#include "base/compiler.h"

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names
#pragma GCC visibility push(default)
__attribute__((weak)) void *__asan_region_is_poisoned(void *start, size_t size);
__attribute__((weak)) void __asan_load1(void *address);
__attribute__((weak)) void __asan_store1(void *address);
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)

static inline bool sanitizer_is_present(void)
{
    return unlikely(__asan_region_is_poisoned != NULL);
}

/* Only if it is present: has it report the first byte that the program does not own. */
static inline void sanitizer_check(const void *start, size_t size, bool is_written)
{
    void *bad = __asan_region_is_poisoned((void *)start, size);
    if (bad)
        (is_written ? __asan_store1 : __asan_load1)(bad);
}
