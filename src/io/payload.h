/*
 * The user's buffer as the bytes that the file holds, one piece after another. Whatever needs
 * packing or converting passes through memory of the size of a piece.
 */
#pragma once

#include "datatype/buffer.h"

/* The owner sets the first three fields, and zeroes the rest. */
struct payload {
    struct buffer buffer;
    bool is_external32;
    bool writes;
    int64_t done; /* packed bytes of the buffer */
    char *piece;
    size_t capacity;
    /* A piece may end within an element. These external32 bytes wait at `kept_at` for the next. */
    int64_t kept, kept_at;
};

/* Whether pieces are the buffer itself, and so may have any size. */
bool payload_is_in_place(const struct payload *payload);

/* The place of the next `size` bytes, which holds them already if they are to be written. */
char *payload_next(struct payload *payload, int64_t size);

/* The first `size` of those bytes have been read or written. */
void payload_advance(struct payload *payload, int64_t size);

void payload_release(const struct payload *payload);
