/*
 * A voucher is what UCX matches for a message whose data has gone ahead: a rendezvous too long for
 * any buffer, whose length names the data. UCX completes both sides at the match, as a truncation,
 * and moves nothing.
 *
 *     | 0 | 1 | 1 | the parcel's number                             | size: 22 |
 *     | 0 | 1 | 0 | 1 | the crate's number: 20                      | size: 40 |
 *     | 0 | 1 | 0 | 0 | serial number: 26 | sender's local rank: 16 | size: 18 |
 *
 * The data of a large message is in a parcel (net/parcel.h), or on a GPU in a crate (net/crate.h).
 * A deposit goes by active message to the receiver's heap. It serves a message that UCX would send
 * eagerly, but in shared segments that it holds until the receive: many would fill /dev/shm.
 */
#pragma once

#include <ucp/api/ucp.h>

#include "net/crate.h"
#include "net/parcel.h"

#define VOUCHER_MARK (UINT64_C(1) << 62)
#define VOUCHER_FOR_PARCEL (UINT64_C(1) << 61)
#define VOUCHER_FOR_CRATE (UINT64_C(1) << 60)
#define DEPOSIT_SIZE_BITS 18

/* Any buffer of `length` items of this type is a voucher of that length. */
extern ucp_datatype_t voucher_datatype;

void vouchers_open(void);
void vouchers_close(void);

bool voucher_suits(int rank);

/* These return the voucher's length. The first sends the data, from a new `op->packed_copy`. */
size_t voucher_for_deposit(struct net_op *op, int note_size, int rank);
size_t voucher_for_parcel(const struct parcel *parcel, int64_t size);
size_t voucher_for_crate(const struct crate *crate, int64_t size);

/* Fills the note and the buffer of `op`, or returns false if that is too small. */
bool voucher_redeem(size_t length, const struct net_op *op, int note_size);

static inline bool is_voucher(size_t length)
{
    return length > VOUCHER_MARK;
}

/* The size of the program's message, for any length that UCX reports. */
static inline int64_t voucher_true_size(size_t length)
{
    if (likely(!is_voucher(length)))
        return (int64_t)length;
    int size_bits = length & VOUCHER_FOR_PARCEL  ? PARCEL_SIZE_BITS
                    : length & VOUCHER_FOR_CRATE ? CRATE_SIZE_BITS
                                                 : DEPOSIT_SIZE_BITS;
    return (int64_t)(length % (UINT64_C(1) << size_bits));
}
