/*
 * A large message to the rank itself needs no parcel. The send lends its buffer until the match,
 * and the receive copies straight from there.
 */
#pragma once

#include "net/net.h"

#define LOAN_SIZE_BITS 54

/* Returns the loan's number, or -1 if too many are out. */
int loan_make(const struct net_op *send);

/* Into the note and the buffer of `receive`. The buffer is left alone unless the data fits. */
void loan_collect(int number, const struct net_op *receive, int note_size);
