#include "diagnose/origins.h"

#include <inttypes.h>

#include "base/error.h"
#include "datatype/signature.h"
#include "diagnose/claim.h"
#include "rma/epoch.h"

/* An epoch may have millions of accesses, and a mistake shows in the first few. */
#define MAX_WATCHED 16

static struct watched {
    const struct win *window; /* NULL in a free one */
    int rank;
    struct claim claim;
} watched[MAX_WATCHED];

static int watched_count;

static void compare_types(const struct access *access, const struct buffer *local, int64_t size)
{
    if (size == 0 || local->type == access->target.type)
        return;
    struct digest ours = signature_digest(local->type, size);
    struct digest theirs = signature_digest(access->target.type, size);
    if (ours.hash == theirs.hash || ours.is_untyped || theirs.is_untyped)
        return;
    error_describe("the origin's %" PRId64 " of %s and the target's %" PRId64
                   " of %s are not the same types",
                   local->count, datatype_label(local->type), access->target.count,
                   datatype_label(access->target.type));
    error_advise("MPI converts nothing: both must give the same basic types in the same order.");
    comm_report(access->window->comm, MPI_ERR_TYPE, site_now);
}

void origins_check(const struct access *access, bool has_request)
{
    if (access->rank == MPI_PROC_NULL || access->action.effect == EFFECT_SWAP_IF_EQUAL)
        return;
    compare_types(access, &access->operand, buffer_size(&access->operand));
    if (access->action.fetches)
        compare_types(access, &access->result, buffer_size(&access->target));
    if (has_request || buffer_size(&access->operand) == 0 || watched_count == MAX_WATCHED)
        return;
    struct watched *place = watched;
    while (place->window)
        place++;
    place->window = access->window;
    place->rank = access->rank;
    claim_init(&place->claim, access->operand, false, NULL);
    claim_open(&place->claim, true);
    watched_count++;
}

void origins_release(const struct win *window, int rank)
{
    for (struct watched *it = watched; watched_count && it < watched + MAX_WATCHED; it++) {
        if (it->window == window && (rank == ALL_TARGETS || rank == it->rank)) {
            claim_close(&it->claim);
            claim_release(&it->claim);
            it->window = NULL;
            watched_count--;
        }
    }
}
