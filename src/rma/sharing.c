/*
 * Each host has one segment for a window: its ranks' lock words, and then their memory if the
 * window allocates it. Ranks allgather a notice three times, as they learn more.
 */
#include "rma/sharing.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/collective.h"
#include "rma/lock.h"
#include "rma/words.h"

/* More than any host has, and small enough that a sum capped to it cannot overflow. */
#define HUGE_SIZE (INT64_C(1) << 60)

struct notice {
    int64_t size, disp_unit;
    bool contiguous; /* with the memory of the rank before */
    MPI_Win handle;
    int failure;              /* an errno value */
    struct segment_name name; /* from the first rank of each host */
    uint64_t base_address, locks_address;
    size_t data_key_size, locks_key_size;
    enum word_rule word_rule;
};

struct meeting {
    struct win *window;
    struct notice mine, *all;
};

static int exchange(struct meeting *meeting)
{
    struct comm *comm = meeting->window->comm;
    int error =
        collective_allgather_bytes(comm, &meeting->mine, meeting->all, sizeof meeting->mine);
    for (int rank = 0; rank < comm->size && !error; rank++)
        if (meeting->all[rank].failure)
            error = error_set(MPI_ERR_NO_MEM,
                              "rank %d cannot get the window's shared memory for its host: %s",
                              rank, strerror(meeting->all[rank].failure));
    return error;
}

/* Returns the size of this host's segment. If that is mapped, also points the peers into it. */
static int64_t lay_out(const struct meeting *meeting)
{
    const struct win *window = meeting->window;
    char *start = window->segment.start;
    int64_t used = 0;
    for (int rank = 0; rank < window->comm->size; rank++) {
        if (window->peers[rank].local_rank < 0)
            continue;
        if (start)
            window->peers[rank].locks = (struct lock_words *)(start + used);
        used += lock_words_size(window);
    }
    if (!flavor_allocates(window->flavor))
        return used;

    used = ROUND_UP(used, getpagesize());
    for (int rank = 0; rank < window->comm->size; rank++) {
        struct peer *peer = &window->peers[rank];
        if (peer->local_rank < 0)
            continue;
        const struct notice *notice = &meeting->all[rank];
        if (!notice->contiguous) /* so that its pages go to the NUMA node of their owner */
            used = ROUND_UP(used, getpagesize());
        peer->mapped = start;
        peer->base = start && (notice->size || notice->contiguous) ? start + used : NULL;
        used = MIN(used + MIN(notice->size, HUGE_SIZE), HUGE_SIZE);
    }
    return used;
}

/* UCX gets only the host's memory: a GPU's, like a dynamic window's, is reached by commands. */
static void expose(struct meeting *meeting)
{
    struct win *window = meeting->window;
    const struct peer *self = window_self(window);
    struct buffer data = buffer_of_bytes(self->base, meeting->mine.size);
    buffer_locate(&data);
    if (data.count > 0 && !data.gpu)
        window->exposed_data = remote_expose(data.base, data.count);
    window->exposed_locks = remote_expose(self->locks, lock_words_size(window));
    meeting->mine.base_address = (uintptr_t)self->base;
    meeting->mine.locks_address = (uintptr_t)self->locks;
    meeting->mine.data_key_size = window->exposed_data.key_size;
    meeting->mine.locks_key_size = window->exposed_locks.key_size;
    meeting->mine.word_rule = words_choose_rule(window);
}

static int map_and_expose(struct meeting *meeting, int leader, int64_t size)
{
    struct win *window = meeting->window;
    meeting->mine.failure = segment_map(meeting->all[leader].name, size, &window->segment);
    if (!meeting->mine.failure) {
        lay_out(meeting);
        if (!window->on_one_host)
            expose(meeting);
    }
    return exchange(meeting);
}

static int share_segment(struct meeting *meeting)
{
    const struct win *window = meeting->window;
    int leader = 0;
    while (window->peers[leader].local_rank < 0)
        leader++;
    int64_t size = lay_out(meeting);
    bool offers = leader == window->comm->rank;
    if (offers) {
        meeting->mine.failure = segment_offer(size, &meeting->mine.name);
        offers = !meeting->mine.failure;
    }
    int error = exchange(meeting);
    if (!error)
        error = map_and_expose(meeting, leader, size);
    if (offers)
        segment_withdraw(meeting->mine.name);
    return error;
}

static int exchange_keys(const struct meeting *meeting)
{
    struct win *window = meeting->window;
    struct comm *comm = window->comm;
    size_t room = 1; /* for one key */
    for (int rank = 0; rank < comm->size; rank++)
        room = MAX(room, MAX(meeting->all[rank].data_key_size, meeting->all[rank].locks_key_size));

    window->keys = memory_alloc(comm->size, 2 * room);
    for (int rank = 0; rank < comm->size; rank++) {
        struct peer *peer = &window->peers[rank];
        const char *keys = window->keys + 2 * room * rank;
        peer->remote_locks.key = keys;
        peer->remote_data.key = meeting->all[rank].data_key_size ? keys + room : NULL;
        peer->remote_locks.rank = peer->remote_data.rank = comm->group->members[rank];
    }
    /* A command that needs this key may come from a rank that is through the allgather sooner. */
    window_self(window)->remote_data.key = window->exposed_data.key;

    char *mine = memory_zeroed(2, room);
    memcpy(mine, window->exposed_locks.key, window->exposed_locks.key_size);
    if (window->exposed_data.key)
        memcpy(mine + room, window->exposed_data.key, window->exposed_data.key_size);
    int error = collective_allgather_bytes(comm, mine, window->keys, 2 * (int64_t)room);
    free(mine);
    return error;
}

static void note_peers(const struct meeting *meeting)
{
    for (int rank = 0; rank < meeting->window->comm->size; rank++) {
        struct peer *peer = &meeting->window->peers[rank];
        const struct notice *notice = &meeting->all[rank];
        peer->size = notice->size;
        peer->disp_unit = notice->disp_unit;
        peer->handle = notice->handle;
        peer->base_address = notice->base_address;
        peer->locks_address = notice->locks_address;
        peer->word_rule = notice->word_rule;
    }
}

static bool must_be_contiguous(const struct win *window)
{
    return window->flavor == MPI_WIN_FLAVOR_SHARED &&
           strcmp(info_get(window->comm->hints, "alloc_shared_noncontig"), "true") != 0;
}

int sharing_set_up(struct win *window, const struct window_part *part)
{
    window_self(window)->mapped = true;
    window_self(window)->base = part->base;
    struct meeting meeting = {
        .window = window,
        .mine = {.size = part->size,
                 .disp_unit = part->disp_unit,
                 .contiguous = must_be_contiguous(window),
                 .handle = (MPI_Win)window->comm->handle},
        .all = memory_alloc(window->comm->size, sizeof *meeting.all),
    };
    int error = exchange(&meeting);
    if (!error)
        error = share_segment(&meeting);
    if (!error)
        note_peers(&meeting);
    if (!error && !window->on_one_host)
        error = exchange_keys(&meeting);
    free(meeting.all);
    return error;
}

void sharing_disconnect(struct win *window)
{
    for (int rank = 0; rank < window->comm->size; rank++) {
        remote_forget(&window->peers[rank].remote_data);
        remote_forget(&window->peers[rank].remote_locks);
    }
    remote_conceal(&window->exposed_data);
    remote_conceal(&window->exposed_locks);
}
