/*
 * In check mode every send waits for its receive. UCX's synchronous protocol takes a shared segment
 * and a second message for that. So within a host a small noted message goes eagerly, its note
 * names a receipt, and the receiver signs that by setting a bit in shared memory.
 */
#pragma once

#include "net/net.h"

#define NO_RECEIPT 0

void receipts_open(void);

/* For a send, which the signature will complete. NO_RECEIPT if too many are out. */
uint64_t receipt_issue(struct net_op *op, int peer);
bool receipt_may_be_out_for(int peer);

/* Safe in UCX's callbacks. It may set `receipts_owe_wake`, for the caller of UCX to see to. */
void receipt_sign(uint64_t receipt);
extern bool receipts_owe_wake;
COLD void receipts_wake_senders(void);

/* These two matter only while some are out. The second is as net_arm(). */
extern int receipts_out;
void receipts_collect(void);
bool receipts_arm(void);
