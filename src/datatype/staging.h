/*
 * Moves the packed bytes of a buffer in GPU memory to or from the host, through two pinned windows:
 * while the CPU works on one, the GPU fills or empties the other. Pieces may come in any order, but
 * are fastest in sequence. A CUDA error ends the job, since a message is then half moved.
 */
#pragma once

#include "datatype/buffer.h"

struct staging;

/* No piece will go past the packed byte `end`. */
struct staging *staging_open(const struct buffer *buffer, int64_t end,
                             enum sweep_direction direction);
void staging_move(struct staging *staging, int64_t from, int64_t length, char *packed);

/* When this returns, the GPU has finished with the buffer. */
void staging_close(struct staging *staging);

/* Between two buffers in GPU memory. Both are dense, or one is and they are of one context. */
void staging_copy_directly(const struct buffer *to, const struct buffer *from, int64_t size);
