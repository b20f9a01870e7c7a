#include "rma/access.h"

#include <inttypes.h>
#include <stdckdint.h>

#include "base/error.h"
#include "rma/epoch.h"
#include "rma/lock.h"
#include "rma/transfer.h"
#include "rma/words.h"

/* The target's buffer as if the window began at address 0, and its span. False on overflow. */
static bool place(const struct access *access, struct buffer *target, struct range *span)
{
    const struct shape *shape = &access->target.type->shape;
    int64_t reach = (access->target.count - 1) * access->target.type->extent;
    int64_t offset;
    if (ckd_mul(&offset, access->displacement, access->window->peers[access->rank].disp_unit))
        return false;
    *target = access->target;
    target->base = (void *)offset;
    if (buffer_is_dense(target))
        return !ckd_add(&span->first, offset, shape->layout.offset) &&
               !ckd_add(&span->end, span->first, buffer_size(target));
    return !ckd_add(&span->first, offset, shape->true_lower.at) &&
           !ckd_add(&span->first, span->first, MIN(reach, 0)) &&
           !ckd_add(&span->end, offset, shape->true_upper.at) &&
           !ckd_add(&span->end, span->end, MAX(reach, 0));
}

/* Only its owner knows the range of a dynamic window. */
static int place_in_range(const struct access *access, struct buffer *target, struct range *span)
{
    const struct win *window = access->window;
    const struct peer *peer = &window->peers[access->rank];
    if (!place(access, target, span))
        return error_set(MPI_ERR_RMA_RANGE, "target_disp = %" PRId64 " is beyond any memory",
                         access->displacement);
    if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return !peer->mapped || regions_hold(&window->attached, target, *span)
                   ? MPI_SUCCESS
                   : regions_explain_refusal(access->rank, *span);
    if (span->first < 0 || span->end > peer->size)
        return error_set(MPI_ERR_RMA_RANGE,
                         "target_disp = %" PRId64 " and target_count = %" PRId64
                         " reach bytes %" PRId64 " to %" PRId64
                         ", but rank %d's window has %" PRId64,
                         access->displacement, target->count, span->first, span->end - 1,
                         access->rank, peer->size);
    return MPI_SUCCESS;
}

/*
 * Atomic actions on one target must exclude each other. If every rank has its memory mapped, they
 * take turns. Otherwise the target performs them, or UCX does in its memory.
 */
static bool is_direct(const struct access *access)
{
    const struct win *window = access->window;
    if (access->action.atomic)
        return window_is_all_mapped(window) ||
               (access->rank == window->comm->rank && !words_reserved_size_in(access));
    return window->peers[access->rank].mapped;
}

static void perform_directly(const struct access *access, struct buffer target)
{
    const struct peer *peer = &access->window->peers[access->rank];
    target.base = (void *)((uintptr_t)peer->base + (uintptr_t)target.base);
    if (!flavor_allocates(access->window->flavor))
        buffer_locate(&target);
    bool in_turn = access->action.atomic && window_is_all_mapped(access->window);
    if (in_turn)
        lock_begin_turn(peer);
    action_perform(&access->action, &target, &access->operand, &access->result);
    if (in_turn)
        lock_end_turn(peer);
}

static bool moves_data(const struct access *access)
{
    return buffer_size(access->action.fetches ? &access->target : &access->operand) > 0;
}

/* `*transfer` is left alone if the access is complete. */
static int start(const struct access *access, struct transfer **transfer)
{
    struct buffer target;
    struct range span;
    bool is_admitted = epoch_has_admitted(access->window, access->rank);
    int error = is_admitted ? MPI_SUCCESS : epoch_check_access(access->window, access->rank);
    if (error || !moves_data(access))
        return error;
    error = place_in_range(access, &target, &span);
    if (error)
        return error;
    if (!is_admitted)
        epoch_admit(access->window, access->rank);
    if (is_direct(access))
        perform_directly(access, target);
    else
        *transfer = transfer_start(access, &target, span);
    return MPI_SUCCESS;
}

FLATTENED int access_start(const struct access *access, MPI_Request *request)
{
    struct transfer *transfer = NULL;
    int error = access->rank == MPI_PROC_NULL ? MPI_SUCCESS : start(access, &transfer);
    if (!error && request)
        error = request_issue(transfer_request(access->window, transfer), false, request);
    if (transfer)
        transfers_tidy(access->window, access->rank);
    else if (!error && request) /* a program may poll with these, and their waits do nothing */
        epoch_sync(access->window);
    return error;
}
