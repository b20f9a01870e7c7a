/*
 * UCX's rendezvous moves the data only after the match, and only while its sender is inside MPI.
 * Each of those hand-overs costs a context switch when cores are short. So within a host, a sender
 * leaves a large message in shared memory, as a parcel, and UCX matches a voucher for it
 * (net/voucher.h). UCX itself moves a message for which there is no room.
 */
#pragma once

#include "net/net.h"

#define PARCEL_SIZE_BITS 22

struct parcel;

void parcels_open(void);

/* Room for `size` bytes, or NULL. */
struct parcel *parcel_claim(int64_t size);

/* The same on every rank of the host. */
uint32_t parcel_number(const struct parcel *parcel);
struct parcel *parcel_with_number(uint32_t number);

/* From the note and the buffer of `op`. The receiver may be emptying it already. */
void parcel_fill(struct parcel *parcel, const struct net_op *op, int note_size);

/* Into the same, for `size` bytes of data. The buffer is left alone unless they fit. */
void parcel_empty(struct parcel *parcel, const struct net_op *op, int note_size, int64_t size);
