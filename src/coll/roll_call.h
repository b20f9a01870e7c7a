/*
 * Check mode's agreement (coll/agreement.h) on a board: one round, in which each rank posts its
 * call and waits for those of the others.
 *
 * A rank that repeats its last MPI call waits only for the ranks whose data it needs, so a root in
 * a loop still runs ahead. It owes the rest of the wait until it makes another call: before that,
 * it cannot release a rank that has yet to come. And no mismatch escapes. Of two ranks that differ,
 * at least one is not repeating the call that they last agreed on, and that one looks at all.
 */
#pragma once

#include "coll/collective.h"

void roll_call_take(const struct collective *call);

/* After a call of the program's own, unless another thread may have to release a peer. */
void roll_call_allow_repeat(const struct collective *call, struct site site);

/* Both wait for what is owed; the second only if the MPI call that begins is no repeat. */
void roll_call_settle(void);
void roll_call_expect(struct site next);
