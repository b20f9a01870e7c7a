/*
 * The one wait loop. Every blocking call is
 *
 *     for (struct wait wait = {0}; !condition;)
 *         wait_step(&wait);
 *
 * which makes progress, and while nothing happens first spins, then yields, then sleeps.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "net/net.h"

struct wait {
    unsigned idle_polls; /* since the last event */
    int64_t idle_since;
    /* If set, the condition is that a rank of this host raises a shared counter to `target`. */
    const _Atomic uint64_t *counter;
    uint64_t target;
    int writer; /* a local rank */
};

/* Returns whether anything happened. */
bool wait_step(struct wait *wait);

static inline void wait_for_op(const struct net_op *op)
{
    for (struct wait wait = {0}; op->state == NET_PENDING;)
        wait_step(&wait);
}

/* `writer` must call presence_notify() after it stores. */
static inline void wait_for_counter(const _Atomic uint64_t *counter, uint64_t target, int writer)
{
    for (struct wait wait = {.counter = counter, .target = target, .writer = writer};
         atomic_load_explicit(counter, memory_order_acquire) < target;)
        wait_step(&wait);
}

/* For a test-style call whose condition does not hold yet: likewise, without blocking. */
bool wait_poll(void);

/* The hook runs each time that a wait has slept. */
void wait_set_idle_hook(void (*hook)(void));
