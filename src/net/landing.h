/*
 * An operation on GPU memory lands between UCX's end of it and the GPU's. Waiting for each copy as
 * it is started would cost a round trip each, and a whole turn where ranks share a GPU. So copies
 * are only started, and messages are taken in until all have landed. A landing waits for nothing
 * but GPUs, and never outlasts the call into this layer in which it began.
 */
#pragma once

#include "net/ticket.h"

extern bool landings_are_due;

/* The operation gets `state`, and gives back its ticket, once the GPU is done. */
void landing_begin(struct ticket *ticket, enum net_state state);

/*
 * An eager send to the rank itself has lent its buffer to the ticket's crate. Unless it is matched
 * by the end of the next poll, the crate keeps a copy and the send completes.
 */
void landing_lend(struct ticket *ticket);

/* Until none is left. Only a caller that may make progress `takes_messages`. */
void landings_finish(bool takes_messages);
