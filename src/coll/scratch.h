/*
 * Memory for schedules. malloc gives several large blocks back to the system, and touching them
 * again costs more than the collective. So those of the last schedule that had any are kept.
 */
#pragma once

#include <stdint.h>

struct scratch;

/* Adds a block to the list, which starts as NULL. */
void *scratch_add(struct scratch **list, int64_t size);
void scratch_release(struct scratch *list);

/* At shutdown. */
void scratch_drop_spares(void);
