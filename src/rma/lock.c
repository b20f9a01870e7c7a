/*
 * The epoch's lock is a ticket lock for readers and writers, which needs only fetch-and-add. Two
 * words count the requests and the releases, each with the writers below the readers. A writer
 * waits for all who came before it, and a reader for the writers among them.
 *
 * Across hosts, a rank that must wait sets its bit among the sleepers, and then counts itself in
 * the lowest field of the releases. A releaser that finds a count there nudges all who have a bit.
 */
#include "rma/lock.h"

#include "progress/wait.h"

#define SLEEPER UINT64_C(1)
#define WRITER (UINT64_C(1) << 21)
#define READER (UINT64_C(1) << 42)

#define REQUESTS offsetof(struct lock_words, requests)
#define RELEASES offsetof(struct lock_words, releases)
#define SLEEPERS(rank) (offsetof(struct lock_words, sleepers) + (rank) / 64 * sizeof(uint64_t))

static uint64_t nudges; /* that have arrived, for any lock */

int64_t lock_words_size(const struct win *window)
{
    int64_t bits = window->on_one_host ? 0 : ROUND_UP(window->comm->size, 64);
    return ROUND_UP(SLEEPERS(bits), CACHE_LINE);
}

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
    remote_atomic(&op, &target->remote_locks, target->locks_address + word, sizeof addend,
                  REMOTE_ADD, &addend, &previous);
    wait_for_op(&op);
    return previous;
}

static bool is_granted(const struct peer *target, uint64_t ticket, uint64_t releases)
{
    uint64_t awaited = target->exclusive ? -WRITER : READER - WRITER;
    return !((releases ^ ticket) & awaited);
}

/* Nobody knows who holds a lock, so sleepers watch its owner, in whose name the holder notifies. */
static void await_change(const struct peer *target, const _Atomic uint64_t *word, uint64_t seen)
{
    struct wait wait = {.peer = target->local_rank, .counter = word, .target = seen + 1};
    while (atomic_load(word) == seen)
        wait_step(&wait);
}

static void count_nudge(const void *, size_t)
{
    nudges++;
}

static void sleep_until_granted(const struct win *window, struct peer *target, uint64_t ticket)
{
    int rank = window->comm->rank;
    uint64_t bit = UINT64_C(1) << rank % 64;
    remote_listen(REMOTE_NUDGE, count_nudge);
    fetch_add(window, target, SLEEPERS(rank), bit);
    for (uint64_t addend = SLEEPER;; addend = 0) {
        uint64_t before = nudges;
        if (is_granted(target, ticket, fetch_add(window, target, RELEASES, addend)))
            break;
        for (struct wait wait = {.peer = PRESENCE_NOBODY}; nudges == before;)
            wait_step(&wait);
    }
    fetch_add(window, target, SLEEPERS(rank), -bit);
    fetch_add(window, target, RELEASES, -SLEEPER);
}

/* Each nudge is seen off, since this rank may not be inside MPI again for long. */
static void nudge_sleepers(const struct win *window, struct peer *target)
{
    for (int first = 0; first < window->comm->size; first += 64) {
        for (uint64_t bits = fetch_add(window, target, SLEEPERS(first), 0); bits;
             bits &= bits - 1) {
            struct net_op op = {.peer = PRESENCE_NOBODY};
            int sleeper = window->comm->group->members[first + __builtin_ctzll(bits)];
            remote_tell(&op, sleeper, REMOTE_NUDGE, NULL, 0);
            wait_for_op(&op);
        }
    }
}

void lock_acquire(const struct win *window, struct peer *target)
{
    uint64_t ticket = fetch_add(window, target, REQUESTS, target->exclusive ? WRITER : READER);
    for (uint64_t seen;
         !is_granted(target, ticket, seen = fetch_add(window, target, RELEASES, 0));) {
        if (!window->on_one_host) {
            sleep_until_granted(window, target, ticket);
            return;
        }
        await_change(target, &target->locks->releases, seen);
    }
}

void lock_release(const struct win *window, struct peer *target)
{
    uint64_t before = fetch_add(window, target, RELEASES, target->exclusive ? WRITER : READER);
    if (window->on_one_host)
        presence_notify_for(target->local_rank);
    else if (before % WRITER)
        nudge_sleepers(window, target);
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
