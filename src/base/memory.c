#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

static void *granted(void *memory, size_t count, size_t size)
{
    if (!memory)
        error_fatal("out of memory: cannot allocate %zu items of %zu bytes", count, size);
    return memory;
}

static void *resize(void *memory, size_t count, size_t size)
{
    return granted(reallocarray(memory, MAX(count, 1), MAX(size, 1)), count, size);
}

void *memory_alloc(size_t count, size_t size)
{
    return resize(NULL, count, size);
}

void *memory_zeroed(size_t count, size_t size)
{
    return granted(calloc(MAX(count, 1), MAX(size, 1)), count, size);
}

void *memory_copy(const void *source, size_t count, size_t size)
{
    void *copy = memory_alloc(count, size);
    return count ? memcpy(copy, source, count * size) : copy;
}

char *memory_copy_string(const char *string)
{
    return memory_copy(string, strlen(string) + 1, 1);
}

void *memory_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    *capacity = MAX(needed, MAX(2 * *capacity, 4));
    return resize(array, *capacity, size);
}
