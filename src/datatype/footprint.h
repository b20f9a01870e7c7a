/* Which memory a buffer occupies. The buffer is not empty. */
#pragma once

#include "datatype/buffer.h"

struct memory_block {
    uintptr_t start;
    int64_t size;
};

/* From its lowest byte to its highest. */
struct memory_block footprint_span(const struct buffer *buffer);

/* From packed byte `at` to the next gap. */
struct memory_block footprint_block_at(const struct buffer *buffer, int64_t at);
