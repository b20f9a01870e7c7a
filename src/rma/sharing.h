/* How the ranks of a new window come to reach each other's memory. */
#pragma once

#include "rma/window.h"

/* Collective. Allocates what the flavor asks for, and fills in the peers. */
int sharing_set_up(struct win *window, const struct window_part *part);

/* Gives back the keys and the registrations. The memory stays. */
void sharing_disconnect(struct win *window);
