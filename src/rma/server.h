/* The target's side of commands. Each origin's are served in order, as part of progress. */
#pragma once

#include "rma/window.h"

/* Before any other rank learns of a window. */
void server_open(void);

/* Waits until the commands that have arrived are finished. */
void server_drain(const struct win *window);
bool server_is_idle(const struct win *window);
