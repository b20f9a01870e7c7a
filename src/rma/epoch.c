#include "rma/epoch.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/collective.h"
#include "progress/wait.h"
#include "rma/lock.h"
#include "rma/server.h"
#include "rma/signals.h"
#include "rma/transfer.h"

#define SYNCS_PER_YIELD 32
#define QUICK_SYNCS_PER_YIELD 128

/* The ranks from `first` up to, and without, `end`. */
struct targets {
    int first, end;
};

static struct targets targets_of(const struct win *window, int rank)
{
    return rank == ALL_TARGETS ? (struct targets){0, window->comm->size}
                               : (struct targets){rank, rank + 1};
}

static int check_no_access_epoch(const struct win *window)
{
    static const char *const unfinished[] = {
        [EPOCH_FENCE] = "the accesses since the last MPI_Win_fence need another MPI_Win_fence",
        [EPOCH_START] = "MPI_Win_start needs its MPI_Win_complete",
        [EPOCH_LOCK] = "MPI_Win_lock needs its MPI_Win_unlock",
        [EPOCH_LOCK_ALL] = "MPI_Win_lock_all needs its MPI_Win_unlock_all",
    };
    const char *text = unfinished[window->epoch];
    return text ? error_set(MPI_ERR_RMA_SYNC, "%s first", text) : MPI_SUCCESS;
}

static int check_not_exposed(const struct win *window)
{
    return window->exposed
               ? error_set(MPI_ERR_RMA_SYNC, "MPI_Win_post needs its MPI_Win_wait first")
               : MPI_SUCCESS;
}

int epoch_check_closed(const struct win *window)
{
    int error = check_no_access_epoch(window);
    return error ? error : check_not_exposed(window);
}

static int check_locked(const struct win *window, int rank)
{
    if (rank != ALL_TARGETS && window->peers[rank].hold == HOLD_NONE)
        return error_set(MPI_ERR_RMA_SYNC, "rank %d is not locked", rank);
    if (window->epoch != EPOCH_LOCK && window->epoch != EPOCH_LOCK_ALL)
        return error_set(MPI_ERR_RMA_SYNC, "no rank is locked");
    return MPI_SUCCESS;
}

int epoch_check_access(const struct win *window, int rank)
{
    if (window->epoch == EPOCH_NONE)
        return error_set(MPI_ERR_RMA_SYNC, "no epoch is open: call MPI_Win_fence, MPI_Win_start, "
                                           "MPI_Win_lock or MPI_Win_lock_all first");
    if (window->epoch == EPOCH_START && !window->peers[rank].started)
        return error_set(MPI_ERR_RMA_SYNC, "target_rank = %d is not in the group of MPI_Win_start",
                         rank);
    return window->epoch == EPOCH_LOCK ? check_locked(window, rank) : MPI_SUCCESS;
}

void epoch_admit(struct win *window, int rank)
{
    struct peer *target = &window->peers[rank];
    if (window->epoch == EPOCH_AFTER_FENCE)
        window->epoch = EPOCH_FENCE;
    if (unlikely(target->hold == HOLD_DEFERRED)) {
        target->hold = HOLD_AWAITED;
        lock_acquire(window, target);
        target->hold = HOLD_TAKEN;
    }
    for (struct wait wait = {.peer = PRESENCE_NOBODY}; unlikely(target->hold == HOLD_AWAITED);)
        wait_step(&wait); /* another thread is getting the lock */
}

/* A program may wait for a value by synchronizing over and over, and keep its writer off the core.
 */
void epoch_sync(struct win *window)
{
    atomic_thread_fence(memory_order_seq_cst);
    bool is_quick = window_is_all_mapped(window);
    if (++window->sync_count % (is_quick ? QUICK_SYNCS_PER_YIELD : SYNCS_PER_YIELD) == 0)
        wait_poll();
    else if (!is_quick)
        progress_poll();
}

static int finish_transfers(struct win *window, struct targets targets, enum arrival arrival)
{
    if (window_is_all_mapped(window))
        return MPI_SUCCESS;
    for (int rank = targets.first; arrival != ARRIVAL_NONE && rank < targets.end; rank++)
        transfers_confirm(window, rank, arrival);
    int error = MPI_SUCCESS;
    for (int rank = targets.first; rank < targets.end; rank++) {
        int refusal = transfers_wait(window, rank);
        error = refusal ? refusal : error;
    }
    return error;
}

int epoch_fence(struct win *window, int assertions)
{
    int error =
        window->epoch == EPOCH_FENCE ? check_not_exposed(window) : epoch_check_closed(window);
    if (error)
        return error;
    int refusal = finish_transfers(window, targets_of(window, ALL_TARGETS), ARRIVAL_DONE);
    error = collective_barrier(window->comm);
    window->epoch = assertions & MPI_MODE_NOSUCCEED ? EPOCH_NONE : EPOCH_AFTER_FENCE;
    return error ? error : refusal;
}

int epoch_post(struct win *window, const struct group *group, int assertions)
{
    int error = check_not_exposed(window);
    if (error)
        return error;
    int *origins = group_ranks_in(group, window->comm->group);
    window->exposed = signals_new(2 * group->size);
    for (int i = 0; i < group->size; i++) {
        signals_expect(window->exposed, window_route(window, origins[i], TAG_COMPLETED));
        if (!(assertions & MPI_MODE_NOCHECK))
            signals_send(window->exposed, window_route(window, origins[i], TAG_POSTED));
    }
    free(origins);
    return MPI_SUCCESS;
}

int epoch_start(struct win *window, const struct group *group, int assertions)
{
    int error = check_no_access_epoch(window);
    if (error)
        return error;
    window->epoch = EPOCH_START;
    int *targets = group_ranks_in(group, window->comm->group);
    struct signals *posts = signals_new(group->size);
    for (int i = 0; i < group->size; i++) {
        window->peers[targets[i]].started = true;
        if (!(assertions & MPI_MODE_NOCHECK))
            signals_expect(posts, window_route(window, targets[i], TAG_POSTED));
    }
    free(targets);
    signals_finish(posts);
    return MPI_SUCCESS;
}

int epoch_complete(struct win *window)
{
    if (window->epoch != EPOCH_START)
        return error_set(MPI_ERR_RMA_SYNC, "there is no MPI_Win_start to complete");
    int refusal = finish_transfers(window, targets_of(window, ALL_TARGETS), ARRIVAL_QUEUED);
    int count = 0;
    for (int rank = 0; rank < window->comm->size; rank++)
        count += window->peers[rank].started;
    struct signals *completions = signals_new(count);
    for (int rank = 0; rank < window->comm->size; rank++) {
        if (window->peers[rank].started)
            signals_send(completions, window_route(window, rank, TAG_COMPLETED));
        window->peers[rank].started = false;
    }
    signals_finish(completions);
    window->epoch = EPOCH_NONE;
    return refusal;
}

static bool is_exposure_over(const struct win *window)
{
    return signals_are_done(window->exposed) && server_is_idle(window);
}

int epoch_end_exposure(struct win *window, bool block, int *ended)
{
    if (window->exposed && !block && !is_exposure_over(window))
        wait_poll();
    struct signals *signals = window->exposed;
    if (!signals)
        return error_set(MPI_ERR_RMA_SYNC, "there is no MPI_Win_post to end");
    *ended = block || is_exposure_over(window);
    if (*ended) {
        window->exposed = NULL;
        signals_finish(signals);
        server_drain(window);
    }
    return MPI_SUCCESS;
}

static int check_may_lock(const struct win *window, int rank)
{
    if (window->epoch != EPOCH_LOCK || rank == ALL_TARGETS)
        return check_no_access_epoch(window);
    return window->peers[rank].hold == HOLD_NONE
               ? MPI_SUCCESS
               : error_set(MPI_ERR_RMA_SYNC, "rank %d is locked already", rank);
}

int epoch_lock(struct win *window, int rank, bool exclusive, int assertions)
{
    int error = check_may_lock(window, rank);
    if (error)
        return error;
    window->epoch = rank == ALL_TARGETS ? EPOCH_LOCK_ALL : EPOCH_LOCK;
    window->locked_count++;
    struct targets targets = targets_of(window, rank);
    for (int each = targets.first; each < targets.end; each++) {
        struct peer *target = &window->peers[each];
        target->exclusive = exclusive;
        target->hold = assertions & MPI_MODE_NOCHECK ? HOLD_UNCHECKED : HOLD_DEFERRED;
        /* Locking all asks nothing of ranks that are never accessed. But loads give no warning. */
        if (rank != ALL_TARGETS || window->on_one_host || target->mapped)
            epoch_admit(window, each);
    }
    return MPI_SUCCESS;
}

static int check_may_unlock(const struct win *window, int rank)
{
    int error = check_locked(window, rank);
    if (!error && (window->epoch == EPOCH_LOCK_ALL) != (rank == ALL_TARGETS))
        return check_no_access_epoch(window);
    return error;
}

int epoch_unlock(struct win *window, int rank)
{
    int error = check_may_unlock(window, rank);
    if (error)
        return error;
    struct targets targets = targets_of(window, rank);
    int refusal = finish_transfers(window, targets, ARRIVAL_DONE);
    for (int each = targets.first; each < targets.end; each++) {
        struct peer *target = &window->peers[each];
        if (target->hold == HOLD_TAKEN)
            lock_release(window, target);
        target->hold = HOLD_NONE;
    }
    if (--window->locked_count == 0)
        window->epoch = EPOCH_NONE;
    epoch_sync(window);
    return refusal;
}

int epoch_flush(struct win *window, int rank, bool at_target)
{
    int error = check_locked(window, rank);
    if (error)
        return error;
    error =
        finish_transfers(window, targets_of(window, rank), at_target ? ARRIVAL_DONE : ARRIVAL_NONE);
    epoch_sync(window);
    return error;
}
