/*
 * The library's own memory. None of these returns NULL: a rank that cannot allocate cannot keep
 * its side of a protocol either, so it ends the job. Release with free().
 */
#pragma once

#include <stddef.h>

#define RETURNS_MEMORY __attribute__((returns_nonnull, warn_unused_result))

RETURNS_MEMORY void *memory_alloc(size_t count, size_t size);
RETURNS_MEMORY void *memory_zeroed(size_t count, size_t size);
RETURNS_MEMORY void *memory_copy(const void *source, size_t count, size_t size);
RETURNS_MEMORY char *memory_copy_string(const char *string);

/* Returns `array` with room for at least `needed` items, and updates `*capacity`. */
RETURNS_MEMORY void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size);
