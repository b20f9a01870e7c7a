/*
 * Synchronization. A call that the window's state does not allow fails with MPI_ERR_RMA_SYNC and
 * changes nothing. One that reports a refused access has still done its work.
 */
#pragma once

#include "rma/window.h"

/* In place of a rank. */
#define ALL_TARGETS MPI_ANY_SOURCE

int epoch_check_access(const struct win *window, int rank);

/* Before each access that has passed the check. It may wait for a deferred lock. */
void epoch_admit(struct win *window, int rank);

/* If so, an access needs neither of those two. */
static inline bool epoch_has_admitted(const struct win *window, int rank)
{
    enum hold hold = window->peers[rank].hold;
    return window->epoch == EPOCH_FENCE || hold == HOLD_TAKEN || hold == HOLD_UNCHECKED;
}

/* Fails if any epoch is open. */
int epoch_check_closed(const struct win *window);

int epoch_fence(struct win *window, int assertions);

/* `group` is a subset of the window's. */
int epoch_post(struct win *window, const struct group *group, int assertions);
int epoch_start(struct win *window, const struct group *group, int assertions);
int epoch_complete(struct win *window);

/* Ends what epoch_post() began, if all origins have completed or `block` is set. */
int epoch_end_exposure(struct win *window, bool block, int *ended);

/* These take ALL_TARGETS too. */
int epoch_lock(struct win *window, int rank, bool exclusive, int assertions);
int epoch_unlock(struct win *window, int rank);
int epoch_flush(struct win *window, int rank, bool at_target);

/* Orders this rank's loads and stores, and lets others' accesses in. */
void epoch_sync(struct win *window);
