/* Set-up for the sends and receives that net.h declares. */
#pragma once

void transfers_open(int eager_limit);
void transfers_close(void);
