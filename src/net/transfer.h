/* Set-up for the sends and receives that net.h declares. */
#pragma once

#include "net/plan.h"

void transfers_open(const struct plan *plan);
void transfers_close(void);
