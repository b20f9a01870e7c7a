/*
 * The one wait loop. Every blocking call is
 *
 *     for (struct wait wait = {.peer = ...}; !condition;)
 *         wait_step(&wait);
 *
 * which makes progress, and while nothing happens first spins, then yields, then sleeps.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "boot/job.h"
#include "net/net.h"
#include "progress/presence.h"

/* What a wait is for. This matters only in a deadlock. */
struct subject {
    enum {
        SUBJECT_UNKNOWN,
        SUBJECT_LEG,         /* a struct pending_leg */
        SUBJECT_REQUEST,     /* a struct request */
        SUBJECT_ANY_REQUEST, /* `count` handles */
        SUBJECT_BRAKE,       /* which is lifted, and never reported */
        SUBJECT_BOARD,       /* a struct board, and the rank in `count` */
    } kind;
    int count;
    const void *object;
};

struct wait {
    unsigned spins, yields; /* since the last event */
    int64_t idle_since;
    int peer; /* the local rank that is awaited, or PRESENCE_NOBODY */
    /* If set, the condition is that `peer` raises a shared counter to `target`. */
    const _Atomic uint64_t *counter;
    uint64_t target;
    bool core_is_idle; /* no other rank on this core has work */
    bool keeps_core;   /* its last step chose to spin */
    unsigned refusals; /* of UCX to sleep, in a row */
    struct subject subject;
    uint64_t idle_mark; /* the idle hook's own */
};

/* Returns whether anything may have happened. Other threads may run meanwhile. */
bool wait_step(struct wait *wait);

static inline void wait_for_op(const struct net_op *op)
{
    for (struct wait wait = {.peer = op->peer}; op->state == NET_PENDING;)
        wait_step(&wait);
}

/* The peer must call presence_notify() after it stores. */
static inline void wait_for_counter(struct wait *wait)
{
    while (atomic_load_explicit(wait->counter, memory_order_acquire) < wait->target)
        wait_step(wait);
    if (host.crowded && wait->spins + wait->yields)
        presence_set_has_work(job.local_rank, true);
}

/* For a test-style call whose condition does not hold yet. Returns whether anything happened. */
bool wait_poll(void);

/* The hook runs before a wait sleeps. If it returns true, the wait tests its condition instead. */
typedef bool idle_hook_fn(struct wait *wait, int64_t now);
void wait_set_idle_hook(idle_hook_fn *hook);
