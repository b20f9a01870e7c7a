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

/* The same, but unpacking may go on until the buffer's context is idle. */
void staging_let_go(struct staging *staging);

/* Whether the GPU can copy between the two in one pass. */
bool staging_copies_directly(const struct buffer *to, const struct buffer *from);

/* These do not wait. They are done in turn, in the context that is named or that of `to`. */
void staging_start_copy(const struct buffer *to, const struct buffer *from, int64_t size);
void staging_set_flag(cuda_context context, const char *flag, uint32_t value);
void staging_follow_flag(cuda_context context, const char *flag, uint32_t value);

/* A context is idle when all that was started there from this file is done. */
bool staging_is_idle(cuda_context context);
void staging_await(cuda_context context);
