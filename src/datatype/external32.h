/* The standard's portable representation: big-endian IEEE, at fixed sizes. */
#pragma once

#include "datatype/buffer.h"

int64_t external32_size(const struct datatype *type);
void external32_pack(const struct buffer *buffer, const struct buffer *out);
void external32_unpack(const struct buffer *buffer, const struct buffer *in);
