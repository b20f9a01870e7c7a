/*
 * A small synchronous message that is early holds a whole shared segment until it is received, so
 * many of them would fill /dev/shm. Instead, its data goes ahead by active message, to the
 * receiver's heap, and UCX matches a voucher for it: a rendezvous too long for any buffer, whose
 * length names the data. UCX completes both sides at the match, as a truncation, and moves nothing.
 *
 *     | 0 | 1 | serial number: 30 | sender's local rank: 16 | size of the data: 16 |
 */
#pragma once

#include <ucp/api/ucp.h>

#include "net/net.h"

#define VOUCHER_MARK (UINT64_C(1) << 62)

/* Any buffer of `length` items of this type is a voucher of that length. */
extern ucp_datatype_t voucher_datatype;

void vouchers_open(void);
void vouchers_close(void);

bool voucher_suits(int rank);

/* Sends ahead an eager size of `bytes`, from a new `op->packed_copy`. Returns the voucher's length.
 */
size_t voucher_issue(struct net_op *op, int rank, const void *bytes, int64_t size);

/* Fills the note and the buffer of `op`, or returns false if that is too small. */
bool voucher_redeem(size_t length, const struct net_op *op, int note_size);

static inline bool is_voucher(size_t length)
{
    return length > VOUCHER_MARK;
}

/* The size of the program's message, for any length that UCX reports. */
static inline int64_t voucher_true_size(size_t length)
{
    return unlikely(is_voucher(length)) ? (uint16_t)length : (int64_t)length;
}
