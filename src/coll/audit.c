#include "coll/audit.h"

#include "base/error.h"
#include "base/mistake.h"
#include "base/once.h"
#include "coll/logbook.h"
#include "coll/mismatch.h"

#define SKIPPED "skipped-collective"

/* Both ranks are the job's. `call` may be NULL. */
static void warn_of_skipped_call(const struct comm *comm, int ahead, int behind,
                                 const struct row *call)
{
    struct finding finding;
    finding_begin(&finding, SKIPPED, "rank %d: never called a collective on %s that rank %d did",
                  behind, comm_label(comm), ahead);
    if (call)
        finding_add(&finding, call);
    finding_note(&finding, MISMATCH_ADVICE " Another MPI may hang here.");
    error_warn_of(&finding);
}

/* Rank `ahead` went through rounds after `last`, which was the last of rank `behind`. */
static void warn_of_skipped_round(const struct comm *comm, int ahead, int behind, uint64_t last)
{
    if (!once_at(SKIPPED, (struct site){0}))
        return;
    const struct board_slot *slot = board_slot_of(comm->board, ahead, last + 1);
    struct row row = slot ? mismatch_row_of_slot(comm, slot, ahead) : (struct row){0};
    warn_of_skipped_call(comm, comm->group->members[ahead], comm->group->members[behind],
                         slot ? &row : NULL);
}

void audit_stray(const struct route *route)
{
    const struct comm *comm = route->comm;
    const struct logged_call *ours = logbook_find(route);
    /* Another rank may have had an error to handle, and so left a collective. */
    if (comm->may_have_erred || (!ours && !once_at(SKIPPED, (struct site){0})))
        return;
    struct peers_call theirs;
    bool is_known = logbook_ask(route, &theirs);
    if (!ours) {
        warn_of_skipped_call(comm, comm->peers->members[route->peer], job.rank,
                             is_known ? &theirs.row : NULL);
        return;
    }
    bool differs = is_known && !labels_agree(ours->label, theirs.label);
    int error = differs ? mismatch_of_labels(ours->label, theirs.label, route->peer)
                        : error_set(MPI_ERR_NOT_SAME, "rank %d sent data that this call never took",
                                    route->peer);
    if (is_known)
        error_cite(theirs.row);
    (differs ? mistake_end_job : mistake_warn)(error, ours->site);
}

static void compare_with(const struct comm *comm, int peer)
{
    const struct board *board = comm->board;
    uint64_t ours = board->round - 1;
    uint64_t theirs = board->cursors[peer].finished;
    if (ours == theirs && board->cursors[peer].history == board->history)
        return;
    if (ours == theirs || mismatch_find_unread(comm, peer))
        comm_report(comm, mismatch_of_histories(comm, peer), site_now);
    else if (ours > theirs)
        warn_of_skipped_round(comm, board->rank, peer, theirs);
    else
        warn_of_skipped_round(comm, peer, board->rank, ours);
}

void audit_board(struct comm *comm)
{
    if (!comm->board || comm->may_have_erred)
        return;
    board_leave(comm->board);
    for (int peer = 0; peer < comm->size; peer++)
        if (comm->board->cursors[peer].has_left)
            compare_with(comm, peer);
}
