/* Windows, as objects. docs/one-sided.md has the design. */
#pragma once

#include "boot/segment.h"
#include "comm/comm.h"
#include "net/remote.h"
#include "p2p/message.h"
#include "progress/progress.h"
#include "rma/convoy.h"
#include "rma/regions.h"

/* The words of one rank's locks, in its host's segment. lock.c explains them. */
struct lock_words {
    alignas(CACHE_LINE) _Atomic uint64_t requests;
    _Atomic uint64_t releases;
    alignas(CACHE_LINE) _Atomic uint64_t turns;
    uint64_t sleepers[]; /* a bit for each rank, if the window spans hosts */
};

/* How far this rank is with its lock on a target. */
enum hold {
    HOLD_NONE,
    HOLD_DEFERRED, /* until the first access */
    HOLD_AWAITED,
    HOLD_TAKEN,
    HOLD_UNCHECKED, /* the program vouches that nobody competes */
};

/* How accumulates reach one rank's integers of 4 and 8 bytes, in a window across hosts. */
enum word_rule {
    WORDS_BY_COMMANDS_ONLY,
    WORDS_BY_EITHER,       /* the rank itself performs UCX's atomics, between its commands */
    WORDS_BY_ATOMICS_ONLY, /* it serves even commands by UCX's atomics */
};

/* Our transfers to one target, oldest first. */
struct outbox {
    struct transfer *first, *last;
    struct convoy convoy;
    uint64_t issued, retired;
    uint64_t last_command, last_atomic, last_poll; /* what `issued` was after each */
    bool unconfirmed_commands, unconfirmed_puts;   /* they may not have arrived */
    struct range refused;                          /* empty unless there is a refusal to report */
};

/* One origin's commands to us, oldest first. Its task runs while there are any. */
struct inbox {
    struct task task;
    struct errand *first, *last;
    struct range refused; /* likewise */
};

/* What this rank knows of one rank of the window, which may be itself. */
struct peer {
    MPI_Aint size, disp_unit;
    bool mapped; /* our loads and stores reach its memory, from `base` on */
    char *base;
    struct lock_words *locks; /* NULL on another host */
    int local_rank;           /* negative on another host */

    /* In the peer's own process. A key is NULL if the memory is not exposed. */
    MPI_Win handle;
    uint64_t base_address, locks_address;
    struct remote_memory remote_data, remote_locks;
    enum word_rule word_rule;

    enum hold hold;
    bool exclusive;
    bool started; /* it is in the group of our MPI_Win_start */
    struct outbox outbox;
    struct inbox inbox;
};

/* The kinds of access epoch. */
enum epoch {
    EPOCH_NONE,
    EPOCH_AFTER_FENCE, /* it takes an access to show that the fence began an epoch */
    EPOCH_FENCE,
    EPOCH_START,
    EPOCH_LOCK,
    EPOCH_LOCK_ALL,
};

struct win {
    struct comm *comm;
    struct peer *peers;
    int flavor;
    int disp_unit; /* as an int, for the attribute */
    bool on_one_host;
    struct segment segment;
    struct regions attached;
    struct exposure exposed_data, exposed_locks;
    char *keys; /* those of all peers */

    enum epoch epoch;
    int locked_count;        /* of lock calls that await their unlock */
    struct signals *exposed; /* between MPI_Win_post and MPI_Win_wait; otherwise NULL */
    unsigned sync_count;
    int64_t errand_count; /* in all inboxes */
};

COMM_COMES_FIRST(struct win);

/* The tagged messages on a window's communicator. Each kind is matched in order. */
enum window_tag {
    TAG_POSTED,
    TAG_COMPLETED,
    TAG_BODY, /* what did not fit in a command */
    TAG_REPLY,
};

static inline struct route window_route(const struct win *window, int rank, enum window_tag tag)
{
    return (struct route){window->comm, CHANNEL_USER, rank, (int)tag};
}

static inline struct peer *window_self(const struct win *window)
{
    return &window->peers[window->comm->rank];
}

static inline bool flavor_allocates(int flavor)
{
    return flavor == MPI_WIN_FLAVOR_ALLOCATE || flavor == MPI_WIN_FLAVOR_SHARED;
}

/* If so, every access is loads and stores, and there are no transfers or commands. */
static inline bool window_is_all_mapped(const struct win *window)
{
    return window->on_one_host && flavor_allocates(window->flavor);
}

/* One rank's arguments. */
struct window_part {
    int flavor;
    void *base; /* only for MPI_WIN_FLAVOR_CREATE */
    int64_t size, disp_unit;
    const struct info *hints;
};
