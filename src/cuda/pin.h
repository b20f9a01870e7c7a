/* Pinned host memory that the program asks for. */
#pragma once

#include <stddef.h>

/* Counted. A range may be pinned again, but may not overlap another. */
int cuda_pin(const void *start, size_t size);
int cuda_unpin(const void *start);

int cuda_alloc_pinned(size_t size, size_t alignment, void **start);

/* Does nothing to memory that did not come from there, but fails if it is pinned. */
int cuda_free_pinned(void *start, bool *was_allocated);
