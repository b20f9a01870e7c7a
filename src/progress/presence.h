/*
 * What the ranks of a host know of each other's waiting: who sleeps, and on whose stores. Ranks
 * here are local ones.
 */
#pragma once

#include <stdatomic.h>
#include <sys/types.h>

#include "base/compiler.h"
#include "boot/host.h"

#define PRESENCE_NOBODY (-1)

struct presence {
    alignas(CACHE_LINE) atomic_int watchers; /* ranks asleep until this one stores something */
    atomic_int watching;                     /* the rank that this one sleeps on, plus 1 */
    /* Hints for waiting well when cores are short. A wrong one costs only time. */
    alignas(CACHE_LINE) atomic_bool has_work;
    atomic_bool is_away;      /* it has given up its core */
    atomic_int awaits;        /* the peer of its latest wait */
    _Atomic int64_t brisk_at; /* see progress/homing.h */
    pid_t process;
};

extern struct presence *presence_self;

void presence_attach(void);

int presence_awake_count(void);
pid_t presence_process(int rank);

void presence_set_has_work(int rank, bool has_work);
bool presence_has_work(int rank);

void presence_note_cpu(void);
int presence_cpu(void);
bool presence_shares_cpu(int rank);

static inline void presence_set_brisk(int64_t now)
{
    atomic_store_explicit(&presence_self->brisk_at, now, memory_order_relaxed);
}

/* As another rank there has found. */
bool presence_cpu_was_brisk(int cpu, int64_t since);

static inline void presence_set_away(bool is_away)
{
    atomic_store_explicit(&presence_self->is_away, is_away, memory_order_relaxed);
}

bool presence_is_away(int rank);

void presence_set_awaited(int rank);
bool presence_awaits_us(int rank);

/* Whether another rank has work, and last ran on this one's core. */
bool presence_core_is_wanted(void);

/*
 * A plain store wakes nobody. So a sleeper announces whose store it waits for, and then tests its
 * condition once more; a writer stores, and then calls presence_notify(). With a full fence between
 * the two steps of each side, at least one sees the other.
 *
 * But a fence makes the writer wait for its store, which would more than double the time of a small
 * collective. With a core each, ranks rarely sleep, so there the writer has none, and the sleeper
 * instead tests a last time after PRESENCE_STORE_MILLISECONDS.
 */
#define PRESENCE_STORE_MILLISECONDS 1

void presence_fall_asleep(int writer);
void presence_wake_up(int writer);
COLD void presence_wake_watchers(void);

static inline void presence_notify(void)
{
    if (host.crowded)
        atomic_thread_fence(memory_order_seq_cst);
    else
        atomic_signal_fence(memory_order_seq_cst);
    if (unlikely(atomic_load_explicit(&presence_self->watchers, memory_order_relaxed)))
        presence_wake_watchers();
}

/* For a store that is watched in the name of `writer`, though any rank may make it, with seq_cst.
 */
void presence_notify_for(int writer);
