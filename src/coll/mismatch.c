#include "coll/mismatch.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/mistake.h"
#include "base/once.h"
#include "coll/logbook.h"

#define SHORT "short-collective"

int mismatch_of_labels(struct call_label ours, struct call_label theirs, int peer)
{
    if (theirs.kind != ours.kind) {
        error_describe("at this point rank %d called %s", peer, label_name(theirs));
        error_advise(MISMATCH_ADVICE);
        return MPI_ERR_NOT_SAME;
    }
    if (theirs.root != ours.root)
        return error_set(MPI_ERR_ROOT, "root = %d, but rank %d gave root = %d", ours.root, peer,
                         theirs.root);
    error_describe("op = %s, but rank %d gave %s", op_name_of(ours.op), peer,
                   op_name_of(theirs.op));
    error_advise("All ranks must give the same operator.");
    return MPI_ERR_OP;
}

static void warn_of_short_block(struct site site, const struct row *their_call)
{
    struct finding finding;
    mistake_begin(&finding, SHORT, site, error_description());
    if (their_call)
        finding_add(&finding, their_call);
    finding_note(&finding, "The sizes must be equal. The rest of the buffer holds nothing useful.");
    error_warn_of(&finding);
}

static int describe_sizes(struct call_label label, int peer, int64_t size,
                          const struct buffer *buffer)
{
    if (label_reduces(label))
        error_describe("this rank gives %" PRId64 " bytes (count = %" PRId64 " of %s), but rank %d "
                       "gives %" PRId64,
                       buffer_size(buffer), buffer->count, datatype_label(buffer->type), peer,
                       size);
    else
        error_describe("rank %d sends %" PRId64 " bytes, but the buffer for them holds %" PRId64
                       " (count = %" PRId64 " of %s)",
                       peer, size, buffer_size(buffer), buffer->count,
                       datatype_label(buffer->type));
    error_advise(label_reduces(label)
                     ? "All ranks must give the same count and datatype."
                     : "A count is that of one rank's block, and must be the same on both sides.");
    return size > buffer_size(buffer) ? MPI_ERR_TRUNCATE : label_reduces(label) ? MPI_ERR_COUNT : 0;
}

static bool is_only_short(struct call_label label, int64_t size, const struct buffer *buffer)
{
    return size < buffer_size(buffer) && !label_reduces(label);
}

/* A sloppy program may come here in every iteration, and finding a source line takes long. */
static bool needs_no_report(struct call_label label, struct site site, int64_t size,
                            const struct buffer *buffer)
{
    return is_only_short(label, size, buffer) &&
           (label.kind >= COLL_KINDS || !once_at(SHORT, site));
}

static int report_sizes(struct call_label label, struct site site, int peer, int64_t size,
                        const struct buffer *buffer, const struct row *their_call)
{
    int error = describe_sizes(label, peer, size, buffer);
    if (!error)
        warn_of_short_block(site, their_call);
    else if (their_call)
        error_cite(*their_call);
    return error;
}

int mismatch_of_sizes(struct call_label label, struct site site, int peer, int64_t size,
                      const struct buffer *buffer, const struct row *their_call)
{
    if (needs_no_report(label, site, size, buffer))
        return MPI_SUCCESS;
    return report_sizes(label, site, peer, size, buffer, their_call);
}

int mismatch_in_message(struct call_label label, struct site site, const struct route *route,
                        const struct net_op *receive)
{
    int64_t size = receive->arrived.size;
    if (needs_no_report(label, site, size, &receive->buffer))
        return MPI_SUCCESS;
    bool is_shown = is_only_short(label, size, &receive->buffer) ||
                    errhandler_is_fatal(route->comm->errhandler);
    struct peers_call theirs;
    return report_sizes(label, site, route->peer, size, &receive->buffer,
                        is_shown && logbook_ask(route, &theirs) ? &theirs.row : NULL);
}

struct row mismatch_row_of_slot(const struct comm *comm, const struct board_slot *slot, int rank)
{
    pid_t process = presence_process(comm->board->local_ranks[rank]);
    return row_make(comm->group->members[rank], site_location_in(process, slot->caller),
                    label_name(slot->label), "%s", label_arguments(slot->label).text);
}

int mismatch_in_slot_size(const struct comm *comm, const struct board_slot *slot, int peer,
                          int64_t size, const struct buffer *buffer)
{
    if (needs_no_report(slot->label, site_now, size, buffer))
        return MPI_SUCCESS;
    struct row theirs = mismatch_row_of_slot(comm, slot, peer);
    return report_sizes(slot->label, site_now, peer, size, buffer, &theirs);
}

/* Where two ranks both only wrote, neither saw that the other was in another call. */
bool mismatch_find_unread(const struct comm *comm, int peer)
{
    const struct board *board = comm->board;
    for (uint64_t round = MAX(board->round, BOARD_RING + 1) - BOARD_RING; round < board->round;
         round++) {
        const struct board_slot *ours = board_slot_of(board, board->rank, round);
        const struct board_slot *theirs = board_slot_of(board, peer, round);
        if (ours && theirs && !labels_agree(ours->label, theirs->label)) {
            error_describe("an earlier collective of this rank's on %s differed from rank %d's",
                           comm_label(comm), peer);
            error_cite(mismatch_row_of_slot(comm, ours, board->rank));
            error_cite(mismatch_row_of_slot(comm, theirs, peer));
            error_advise("All ranks must make the same call, with the same root and operator.");
            return true;
        }
    }
    return false;
}

int mismatch_of_histories(const struct comm *comm, int peer)
{
    if (!mismatch_find_unread(comm, peer)) {
        error_describe("an earlier collective on %s differed in kind, root or operator between "
                       "this rank and rank %d",
                       comm_label(comm), peer);
        error_advise("mpirun --check shows which.");
    }
    return MPI_ERR_NOT_SAME;
}

int mismatch_in_slot(const struct comm *comm, const struct board_slot *slot, int peer)
{
    if (labels_agree(comm->board->label, slot->label))
        return comm->may_have_erred ? MPI_SUCCESS : mismatch_of_histories(comm, peer);
    int error = mismatch_of_labels(comm->board->label, slot->label, peer);
    error_cite(mismatch_row_of_slot(comm, slot, peer));
    return error;
}
