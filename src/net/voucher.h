/*
 * A voucher is what UCX matches for a message whose data has gone ahead: a rendezvous too long for
 * any buffer, whose length names the data. UCX completes both sides at the match, as a truncation,
 * and moves nothing.
 *
 *     | 0 | 1 | kind: 2 | which of that kind | size: as many bits as the kind needs |
 *
 * The data of a large message is in a parcel (net/parcel.h), on a GPU in a crate (net/crate.h), or
 * for the rank itself on loan (net/loan.h).
 *
 * A deposit goes by active message to the receiver's heap. It serves a message that UCX would send
 * eagerly, but in shared segments that it holds until the receive: many would fill /dev/shm.
 */
#pragma once

#include <ucp/api/ucp.h>

#include "net/crate.h"
#include "net/loan.h"
#include "net/parcel.h"

#define VOUCHER_MARK (UINT64_C(1) << 62)
#define VOUCHER_KIND_SHIFT 60
#define DEPOSIT_SIZE_BITS 18

enum voucher_kind {
    VOUCHER_FOR_DEPOSIT,
    VOUCHER_FOR_PARCEL,
    VOUCHER_FOR_CRATE,
    VOUCHER_FOR_LOAN,
};

static inline int voucher_size_bits(enum voucher_kind kind)
{
    return (int[]){DEPOSIT_SIZE_BITS, PARCEL_SIZE_BITS, CRATE_SIZE_BITS, LOAN_SIZE_BITS}[kind];
}

static inline enum voucher_kind voucher_kind_of(size_t length)
{
    return length % VOUCHER_MARK >> VOUCHER_KIND_SHIFT;
}

/* Returns the voucher's length. */
static inline size_t voucher_for(enum voucher_kind kind, uint64_t number, int64_t size)
{
    return VOUCHER_MARK | (size_t)kind << VOUCHER_KIND_SHIFT | number << voucher_size_bits(kind) |
           size;
}

/* Any buffer of `length` items of this type is a voucher of that length. */
extern ucp_datatype_t voucher_datatype;

void vouchers_open(void);
void vouchers_close(void);

bool voucher_suits(int rank);

/* As voucher_for(). It sends the data, from a new `op->packed_copy`. */
size_t voucher_for_deposit(struct net_op *op, int note_size, int rank);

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
    return (int64_t)(length % (UINT64_C(1) << voucher_size_bits(voucher_kind_of(length))));
}
