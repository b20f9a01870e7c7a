/* Pinned host memory that the program asks for. */
#pragma once

#include <stddef.h>

/* Counted. A range may be pinned again, but may not overlap another. */
int cuda_pin(const void *start, size_t size);
int cuda_unpin(const void *start);

int cuda_alloc_pinned(size_t size, size_t alignment, void **start);

/* Frees what came from cuda_alloc_pinned(), or else from malloc(). */
int cuda_free_host(void *start);
