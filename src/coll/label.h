/* Labels say which collective a rank is in, so that others can tell if it is not theirs. */
#pragma once

#include "coll/collective.h"
#include "comm/board.h"

#define LABEL_IMPLIED 16 /* added to the kind */

static inline struct call_label label_of(const struct collective *call)
{
    /* The two groups of an intercommunicator name the root differently, and only some the op. */
    bool is_inter = comm_is_inter(call->comm);
    return (struct call_label){call->kind | (call->is_implied ? LABEL_IMPLIED : 0),
                               call->op && !is_inter ? call->op->operation : 0,
                               (int16_t)(is_inter ? 0 : call->root)};
}

static inline bool label_reduces(struct call_label label)
{
    return label.kind >= COLL_REDUCE && label.kind < COLL_KINDS;
}

/*
 * A collective's messages have a digest of its label in their tag, above its number, so they do not
 * match those of another call.
 */
int64_t label_tag(struct call_label label, enum channel channel, int64_t number);
int64_t label_number(enum channel channel, int64_t tag);

/* "MPI_Reduce", and "with MPI_SUM and root 0". */
const char *label_name(struct call_label label);
struct label_arguments {
    char text[64];
} label_arguments(struct call_label label);
