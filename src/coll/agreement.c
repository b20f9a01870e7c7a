#include "coll/agreement.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/mismatch.h"
#include "p2p/note.h"

struct statement {
    struct call_label label;
    int64_t size; /* of what goes to this peer, or AGREEMENT_NO_DATA */
    struct note note;
};

void agreement_report(const struct comm *comm, int error, struct site site)
{
    /* The call itself returns the other errors, to a program that wants to handle them. */
    if (error == MPI_ERR_TYPE || errhandler_is_fatal(comm->errhandler))
        comm_report(comm, error, site);
}

struct agreement *agreement_new(const struct collective *call)
{
    int peers = call->comm->peer_count;
    struct agreement *made = memory_alloc(
        1, sizeof *made + peers * (sizeof(struct buffer) + 2 * sizeof(struct statement)));
    struct statement *out = (struct statement *)&made->expected[peers];
    *made =
        (struct agreement){collective_describe_alltoall(call->comm, out, out + peers, sizeof *out),
                           call->comm,
                           site_now,
                           label_of(call),
                           out,
                           out + peers};

    struct buffer noted = {0};
    for (int peer = 0; peer < peers; peer++) {
        struct buffer block = agreement_block(call, peer, true);
        if (peer && block.type == noted.type && block.count == noted.count) {
            out[peer] = out[peer - 1];
        } else {
            struct buffer nothing = buffer_of_bytes(NULL, 0);
            memset(&out[peer], 0, sizeof out[peer]);
            out[peer].label = made->label;
            out[peer].size = block.type ? buffer_size(&block) : AGREEMENT_NO_DATA;
            note_write(&out[peer].note, block.type ? &block : &nothing);
            noted = block;
        }
        made->expected[peer] = agreement_block(call, peer, false);
        if (made->expected[peer].type)
            datatype_retain(made->expected[peer].type);
    }
    return made;
}

void agreement_free(void *agreement)
{
    struct agreement *made = agreement;
    for (int peer = 0; peer < made->comm->peer_count; peer++)
        if (made->expected[peer].type)
            datatype_release(made->expected[peer].type);
    free(made);
}

static struct row their_call(const struct agreement *made, int peer)
{
    struct row row = note_row(&made->in[peer].note, made->comm->peers->members[peer]);
    APPEND(row.detail, "%s", label_arguments(made->in[peer].label).text);
    return row;
}

static int compare(const struct agreement *made, int peer)
{
    const struct statement *theirs = &made->in[peer];
    const struct buffer *expected = &made->expected[peer];
    if (!labels_agree(made->label, theirs->label)) {
        int error = mismatch_of_labels(made->label, theirs->label, peer);
        error_cite(their_call(made, peer));
        return error;
    }
    if (theirs->size == AGREEMENT_NO_DATA || !expected->type)
        return MPI_SUCCESS;
    int error = type_note_compare(&theirs->note.types, theirs->size, expected,
                                  made->comm->peers->members[peer]);
    if (error)
        error_cite(their_call(made, peer));
    if (error || theirs->size == buffer_size(expected))
        return error;
    struct row row = their_call(made, peer);
    return mismatch_of_sizes(made->label, made->site, peer, theirs->size, expected, &row);
}

int agreement_check(void *agreement)
{
    const struct agreement *made = agreement;
    for (int peer = 0; peer < made->comm->peer_count; peer++) {
        int error = compare(made, peer);
        if (error)
            agreement_report(made->comm, error, made->site);
    }
    return MPI_SUCCESS;
}
