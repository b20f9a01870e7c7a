#include "diagnose/stall.h"

#include <inttypes.h>

#include "base/settings.h"
#include "coll/logbook.h"
#include "coll/schedule.h"
#include "diagnose/checked.h"
#include "diagnose/names.h"
#include "diagnose/stray.h"
#include "p2p/p2p.h"
#include "rma/window.h"

/* The next free hint, or a spare one that nobody reads. */
static char *new_hint(struct stall *stall)
{
    static char spare[sizeof *stall->hints];
    for (size_t i = 0; i < COUNT_OF(stall->hints); i++)
        if (!*stall->hints[i])
            return stall->hints[i];
    *spare = '\0';
    return spare;
}

#define HINT(stall, ...) text_append(new_hint(stall), sizeof *(stall)->hints, __VA_ARGS__)

/* How near `stray` comes to matching: 0 if it is of no interest. */
static int nearness(const struct route *stray, const struct route *route)
{
    if (stray->channel != CHANNEL_USER)
        return 0;
    bool same_comm = stray->comm == route->comm;
    bool same_tag = route->tag == MPI_ANY_TAG || route->tag == stray->tag;
    bool same_source = route->peer == MPI_ANY_SOURCE || route->peer == stray->peer;
    return 1 + 3 * same_comm + 2 * same_source + same_tag;
}

static void hint_at_near_miss(struct stall *stall, const struct route *route)
{
    struct route nearest = {.channel = CHANNEL_COLLECTIVE};
    for (struct stray stray; stray_take(&stray);)
        if (nearness(&stray.route, route) > nearness(&nearest, route))
            nearest = stray.route;
    if (!nearness(&nearest, route))
        return;
    const char *field = nearest.comm != route->comm ? "communicators"
                        : route->peer == MPI_ANY_SOURCE || route->peer == nearest.peer ? "tags"
                                                                                       : "ranks";
    HINT(stall, "A message from %s with tag %d is waiting at rank %d. Should the %s match?",
         peer_name(nearest.comm, nearest.peer).text, (int)nearest.tag, job.rank, field);
}

static void describe_message(struct stall *stall, const struct pending_leg *leg)
{
    const struct route *route = &leg->route;
    bool receives = leg->kind == LEG_RECEIVE;
    APPEND(stall->row.detail, "%s %s, ", receives ? "from" : "to",
           peer_name(route->comm, route->peer).text);
    if (route->tag == MPI_ANY_TAG)
        APPEND(stall->row.detail, "any tag");
    else
        APPEND(stall->row.detail, "tag %d", (int)route->tag);
    if (!receives) {
        APPEND(stall->row.detail, ", %" PRId64 " bytes", leg->size);
        bool is_small = leg->kind == LEG_SEND && leg->size <= NET_MAX_EAGER;
        stall->kind = is_small && settings.check ? STALL_SMALL_SEND : STALL_SEND;
        return;
    }
    stall->kind = STALL_RECEIVE;
    hint_at_near_miss(stall, route);
    if (route->peer == MPI_ANY_SOURCE && route->comm->rank == 0 && !*stall->hints[0])
        HINT(stall,
             "If rank %d's source was meant as rank - 1: that is -1, which is MPI_ANY_SOURCE. "
             "Use MPI_PROC_NULL for no neighbour.",
             job.rank);
}

static void describe_collective(struct stall *stall, const struct comm *comm,
                                struct call_label label)
{
    if (comm == comm_runtime) {
        stall->kind = STALL_FINALIZE;
        stall->awaited = STALL_NOBODY;
        return;
    }
    stall->kind = STALL_COLLECTIVE;
    struct label_arguments arguments = label_arguments(label);
    APPEND(stall->row.detail, "%s%son %s", arguments.text, *arguments.text ? ", " : "",
           comm_name(comm).text);
}

/* The peer may have left its own call long ago, as a root does. */
static void hint_at_other_collective(struct stall *stall, const struct route *route,
                                     struct call_label ours)
{
    struct peers_call theirs;
    if (route->comm == comm_runtime || !logbook_ask(route, &theirs) ||
        labels_agree(ours, theirs.label))
        return;
    HINT(stall, "Where rank %d makes this call, %s called %s%s%s at %s.", job.rank,
         peer_name(route->comm, route->peer).text, theirs.row.call, *theirs.row.detail ? " " : "",
         theirs.row.detail, theirs.row.location.text);
}

static void set_awaited(struct stall *stall, const struct route *route)
{
    const struct comm *comm = route->comm;
    int peer = route->peer;
    if (peer == MPI_ANY_SOURCE && comm->peer_count == 2 && !comm_is_inter(comm))
        peer = !comm->rank;
    stall->awaited = peer >= 0 ? comm->peers->members[peer] : STALL_NOBODY;
}

static void describe_leg(struct stall *stall, const struct pending_leg *leg)
{
    set_awaited(stall, &leg->route);
    if (leg->route.channel == CHANNEL_USER || leg->route.channel == CHANNEL_CHECKED)
        describe_message(stall, leg);
    else
        APPEND(stall->row.detail, "%swaiting for %s", *stall->row.detail ? " " : "",
               peer_name(leg->route.comm, leg->route.peer).text);
}

static void describe_request(struct stall *stall, const struct request *request)
{
    if (handle_find(request->handle, HANDLE_REQUEST) == request) {
        struct site origin = handle_origin(request->handle);
        APPEND(stall->row.detail, "for %s at %s ", site_call(origin), site_location(origin)->text);
    }
    request = checked_unwrap(request);
    struct pending_leg leg;
    struct call_label label;
    if (p2p_pending_leg(request, &leg)) {
        describe_leg(stall, &leg);
    } else if (schedule_pending_leg(request, &leg, &label)) {
        set_awaited(stall, &leg.route);
        describe_collective(stall, request->comm, label);
        hint_at_other_collective(stall, &leg.route, label);
    }
}

static void describe_any_request(struct stall *stall, const MPI_Request *handles, int count)
{
    int active = 0;
    for (int i = 0; i < count; i++) {
        const struct request *request = handle_find(handles[i], HANDLE_REQUEST);
        if (request && request->active && active++ == 0)
            describe_request(stall, request);
    }
    if (active > 1) {
        APPEND(stall->row.detail, ", or for %d more", active - 1);
        stall->awaited = STALL_NOBODY;
    }
}

static bool has_board(const struct comm *comm, const void *board)
{
    return comm->board == board;
}

static void describe_board(struct stall *stall, const struct board *board, int rank)
{
    stall->awaited = job.local_ranks[board->local_ranks[rank]];
    describe_collective(stall, comm_find(has_board, board), board->label);
}

static void describe_locks(struct stall *stall)
{
    for (void *handle = NULL; (handle = handle_next(handle, HANDLE_WIN));) {
        const struct win *window = handle_object(handle);
        for (int rank = 0; rank < window->comm->size; rank++) {
            const struct peer *peer = &window->peers[rank];
            int owner = window->comm->group->members[rank];
            const char *mode = peer->exclusive ? "an exclusive" : "a shared";
            if (peer->hold == HOLD_AWAITED)
                APPEND(stall->row.detail, "for %s lock on rank %d's window", mode, owner);
            else if (peer->hold == HOLD_TAKEN)
                HINT(stall, "Rank %d holds %s lock on rank %d's window.", job.rank, mode, owner);
        }
    }
}

void stall_describe(const struct wait *wait, struct stall *stall)
{
    memset(stall, 0, sizeof *stall); /* its padding travels too */
    stall->row = SITE_PLAIN_ROW(site_now);
    stall->awaited = STALL_NOBODY;
    const struct subject *subject = &wait->subject;
    if (subject->kind == SUBJECT_LEG)
        describe_leg(stall, subject->object);
    else if (subject->kind == SUBJECT_REQUEST)
        describe_request(stall, subject->object);
    else if (subject->kind == SUBJECT_ANY_REQUEST)
        describe_any_request(stall, subject->object, subject->count);
    else if (subject->kind == SUBJECT_BOARD)
        describe_board(stall, subject->object, subject->count);
    describe_locks(stall);
}
