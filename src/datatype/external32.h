/* The standard's portable representation: big-endian IEEE, at fixed sizes. */
#pragma once

#include "datatype/buffer.h"

int64_t external32_size(const struct datatype *type);
void external32_pack(const struct buffer *buffer, const struct buffer *out);
void external32_unpack(const struct buffer *buffer, const struct buffer *in);

/* The size of a long double complex number. */
#define EXTERNAL32_MAX_ELEMENT 32

/*
 * Converts the elements from packed byte `*from` of the buffer on, as many as `size` bytes at
 * `external` hold whole. Moves `*from` past them, and returns their external size.
 */
int64_t external32_convert_some(const struct buffer *buffer, int64_t *from, void *external,
                                int64_t size, enum sweep_direction direction);
