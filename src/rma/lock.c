/*
 * The epoch's lock is a ticket lock for readers and writers, which needs only fetch-and-add. Two
 * words count the requests and the releases, each with the writers in its lower half. A writer
 * waits for all who came before it, and a reader for the writers among them.
 */
#include "rma/lock.h"

#include "progress/wait.h"

#define WRITER UINT64_C(1)
#define READER (UINT64_C(1) << 32)

#define REQUESTS offsetof(struct lock_words, requests)
#define RELEASES offsetof(struct lock_words, releases)

/* If one rank needs UCX's atomics then all use them, since they do not mix with the CPU's. */
static uint64_t fetch_add(const struct win *window, struct peer *target, size_t word,
                          uint64_t addend)
{
    if (window->on_one_host) {
        _Atomic uint64_t *shared = (_Atomic uint64_t *)((char *)target->locks + word);
        return addend ? atomic_fetch_add(shared, addend) : atomic_load(shared);
    }
    uint64_t previous;
    struct net_op op = {.peer = PRESENCE_NOBODY};
    remote_fetch_add(&op, &target->remote_locks, target->locks_address + word, &addend, &previous);
    wait_for_op(&op);
    return previous;
}

/* Nobody knows who holds a lock, so sleepers watch its owner, in whose name the holder notifies. */
static void await_change(const struct peer *target, const _Atomic uint64_t *word, uint64_t seen)
{
    struct wait wait = {.peer = target->local_rank, .counter = word, .target = seen + 1};
    while (atomic_load(word) == seen)
        wait_step(&wait);
}

void lock_acquire(const struct win *window, struct peer *target)
{
    uint64_t ticket = fetch_add(window, target, REQUESTS, target->exclusive ? WRITER : READER);
    uint64_t awaited = target->exclusive ? UINT64_MAX : READER - 1;
    for (uint64_t seen; ((seen = fetch_add(window, target, RELEASES, 0)) ^ ticket) & awaited;) {
        if (window->on_one_host)
            await_change(target, &target->locks->releases, seen);
        else
            wait_poll(); /* no event tells of a release, so this rank may not sleep */
    }
}

void lock_release(const struct win *window, struct peer *target)
{
    fetch_add(window, target, RELEASES, target->exclusive ? WRITER : READER);
    if (window->on_one_host)
        presence_notify_for(target->local_rank);
}

/* The count is odd during a turn. There is no queue, which a rank without a core would hold up. */
void lock_begin_turn(const struct peer *target)
{
    _Atomic uint64_t *turns = &target->locks->turns;
    for (uint64_t seen; (seen = atomic_fetch_or(turns, 1)) & 1;)
        await_change(target, turns, seen);
}

void lock_end_turn(const struct peer *target)
{
    atomic_fetch_add(&target->locks->turns, 1);
    presence_notify_for(target->local_rank);
}
