/* A batch of empty messages, by which post, start, complete and wait tell each other. */
#pragma once

#include "p2p/message.h"

struct signals *signals_new(int capacity);
void signals_send(struct signals *signals, struct route route);
void signals_expect(struct signals *signals, struct route route);

/* Makes no progress. */
bool signals_are_done(const struct signals *signals);

/* Waits for all, and frees the batch. */
void signals_finish(struct signals *signals);
