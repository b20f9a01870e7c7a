/*
 * Messages about the state of the job, as active messages. They never meet the program's own, and
 * count neither as its events nor as a reason to stay awake.
 */
#pragma once

#include <stddef.h>

void control_open(void);
void control_close(void);

/* Takes a copy, which arrives after whatever went to `rank` before. */
void control_send(int rank, const void *data, size_t size);

/* The oldest that has arrived, for the caller to free; or NULL. */
void *control_receive(size_t *size);
