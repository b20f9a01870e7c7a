#include "coll/roll_call.h"

#include "base/error.h"
#include "coll/agreement.h"
#include "coll/mismatch.h"
#include "p2p/note.h"

/* A slot's size is how many of these it has: one for all peers, or one for each. */
struct statement {
    int64_t size; /* or AGREEMENT_NO_DATA */
    struct type_note types;
};

static_assert(sizeof(struct statement) <= BOARD_INLINE_SIZE, "one must fit a slot");

/* The latest MPI call, if it may repeat. */
static struct {
    struct board *board; /* otherwise NULL */
    struct site site;
    struct call_label label;
    uint64_t owed_round; /* or 0 */
} latest;

void roll_call_settle(void)
{
    if (!latest.board)
        return;
    const struct board *board = latest.board;
    latest.board = NULL;
    struct site site = site_now;
    site_now = latest.site; /* where a deadlock is reported */
    for (int peer = 0; latest.owed_round && peer < board->size; peer++)
        board_wait_for_post(board, peer, latest.owed_round);
    latest.owed_round = 0;
    site_now = site;
}

void roll_call_expect(struct site next)
{
    if (!sites_are_same(next, latest.site))
        roll_call_settle();
}

static void post_statements(const struct collective *call, struct board *board)
{
    int count = call->send.counts.values ? board->size : 1;
    struct statement *statements = board_reserve(board, count * (int64_t)sizeof *statements);
    int first = count == 1 && call->kind == COLL_GATHER ? call->root : 0;
    for (int i = 0; i < count; i++) {
        struct buffer block = agreement_block(call, first + i, true);
        statements[i].size = block.type ? buffer_size(&block) : AGREEMENT_NO_DATA;
        if (block.type)
            type_note_write(&statements[i].types, &block);
    }
    board_post(board, count);
}

static int compare(const struct collective *call, const struct board_slot *slot, int peer)
{
    const struct comm *comm = call->comm;
    if (!labels_agree(slot->label, comm->board->label))
        return mismatch_in_slot(comm, slot, peer);
    const struct statement *theirs =
        (const struct statement *)board_data(slot) + (slot->size > 1 ? comm->rank : 0);
    struct buffer expected = agreement_block(call, peer, false);
    if (theirs->size == AGREEMENT_NO_DATA || !expected.type)
        return MPI_SUCCESS;
    int error =
        type_note_compare(&theirs->types, theirs->size, &expected, comm->group->members[peer]);
    if (error)
        error_cite(mismatch_row_of_slot(comm, slot, peer));
    if (error || theirs->size == buffer_size(&expected))
        return error;
    return mismatch_in_slot_size(comm, slot, peer, theirs->size, &expected);
}

/* The ranks whose data this one needs. */
static struct span span_of_sources(const struct collective *call)
{
    switch (call->kind) {
    case COLL_BCAST:
    case COLL_SCATTER:
        return span_of_peers(call, false, false);
    case COLL_GATHER:
    case COLL_REDUCE:
        return span_of_peers(call, true, false);
    case COLL_SCAN:
    case COLL_EXSCAN:
        return (struct span){0, call->comm->rank};
    default:
        return (struct span){0, call->comm->size};
    }
}

FLATTENED void roll_call_take(const struct collective *call)
{
    struct board *board = call->comm->board;
    struct call_label label = label_of(call);
    bool repeats = latest.board == board && labels_agree(latest.label, label) &&
                   sites_are_same(latest.site, site_now);
    if (!repeats)
        roll_call_settle();
    latest.owed_round = repeats ? board->round : 0;
    board_begin_call(board, label);
    post_statements(call, board);
    struct span awaited = repeats ? span_of_sources(call) : (struct span){0, board->size};
    for (int peer = awaited.first; peer < awaited.end; peer++) {
        int error = compare(call, board_await(board, peer), peer);
        if (unlikely(error))
            agreement_report(call->comm, error, site_now);
    }
    board_advance(board);
}

void roll_call_allow_repeat(const struct collective *call, struct site site)
{
    latest.board = call->comm->board;
    latest.site = site;
    latest.label = label_of(call);
}
