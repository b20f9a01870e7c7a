/* Blocks of the host's shared memory, one for each communicator whose ranks all live there. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"

/* A block has this much for each of its users. */
#define BLOCK_BYTES_PER_USER (258 * CACHE_LINE)

void blocks_attach(void);

/*
 * Each of `users` ranks calls this once with the same `key`, and gets the same zeroed block; or
 * all get NULL, if there is no room. Nobody waits for the others.
 */
void *block_join(uint64_t key, int users);

/* `dirty` bounds the bytes, from the block's start, that any user has written. */
void block_leave(void *block, size_t dirty);
