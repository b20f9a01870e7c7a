/* Making and freeing windows. */
#pragma once

#include "rma/window.h"

/* Collective. If memory runs out on one rank, it fails on all. */
int window_create(struct comm *comm, const struct window_part *part, struct win **created);

/* Collective, outside any epoch. Closes the handle. */
int window_free(struct win *window);

/* Keeps those of the standard's hints that `given`, which may be NULL, has. */
void window_take_hints(struct win *window, const struct info *given);

/* At Finalize: gives back to UCX what the windows that were never freed still have of it. */
void windows_close(void);
