#include "diagnose/leftovers.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/once.h"
#include "base/settings.h"
#include "coll/audit.h"
#include "diagnose/names.h"
#include "diagnose/stray.h"
#include "progress/request.h"

#define MAX_MESSAGE_KINDS 10

static bool is_excused;

void leftovers_excuse(void)
{
    is_excused = true;
}

static bool is_pending_request(const void *object)
{
    return ((const struct request *)object)->active;
}

static bool is_idle_request(const void *object)
{
    return !is_pending_request(object);
}

static bool is_users_type(const void *object)
{
    const struct datatype *type = object;
    return type->user_refs && !type->permanent;
}

static const struct leftover {
    enum handle_kind handle_kind;
    bool (*applies)(const void *object); /* NULL for all */
    const char *noun, *cure;
} pending_requests = {HANDLE_REQUEST, is_pending_request, "request", "MPI_Wait or MPI_Test"},
  leaks[] = {
      {HANDLE_REQUEST, is_idle_request, "persistent request", "MPI_Request_free"},
      {HANDLE_COMM, NULL, "communicator", "MPI_Comm_free"},
      {HANDLE_DATATYPE, is_users_type, "datatype", "MPI_Type_free"},
      {HANDLE_WIN, NULL, "window", "MPI_Win_free"},
      {HANDLE_FILE, NULL, "file", "MPI_File_close"},
      {HANDLE_MESSAGE, NULL, "probed message", "MPI_Mrecv"},
};

static void warn_of_origin(const struct leftover *leftover, struct site origin, size_t count)
{
    bool is_pending = leftover == &pending_requests;
    const char *kind = is_pending ? "pending-request" : "leak";
    if (!once_at(kind, origin))
        return;
    struct finding finding;
    finding_begin(&finding, kind, "%s%zu %s%s never %s", error_rank_prefix(), count, leftover->noun,
                  count == 1 ? " was" : "s were", is_pending ? "completed" : "freed");
    struct row row =
        SITE_ROW(origin, "%s %s", is_pending ? "began" : "made", count == 1 ? "it" : "them");
    finding_add(&finding, &row);
    finding_note(&finding, "Call %s on each before MPI_Finalize.%s", leftover->cure,
                 is_pending ? " Until then, its buffer is not the program's to use." : "");
    error_warn_of(&finding);
}

static int compare_origins(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const struct site *)first)->caller;
    uintptr_t b = (uintptr_t)((const struct site *)second)->caller;
    return ORDER(a, b);
}

static void warn_of(const struct leftover *leftover)
{
    struct site *origins = NULL;
    size_t count = 0;
    size_t capacity = 0;
    for (void *handle = NULL; (handle = handle_next(handle, leftover->handle_kind));) {
        if (handle_is_predefined(handle) ||
            (leftover->applies && !leftover->applies(handle_object(handle))))
            continue;
        origins = memory_grow(origins, &capacity, count + 1, sizeof *origins);
        origins[count++] = handle_origin(handle);
    }
    if (count)
        qsort(origins, count, sizeof *origins, compare_origins);
    for (size_t first = 0, end = 1; first < count; end++) {
        if (end == count || origins[end].caller != origins[first].caller) {
            warn_of_origin(leftover, origins[first], end - first);
            first = end;
        }
    }
    free(origins);
}

void leftovers_warn_of_handles(void)
{
    if (is_excused)
        return;
    warn_of(&pending_requests);
    for (size_t i = 0; settings.check && i < COUNT_OF(leaks); i++)
        warn_of(&leaks[i]);
}

struct message_kind {
    struct stray stray;
    int64_t count;
};

static bool are_alike(const struct stray *a, const struct stray *b)
{
    return a->route.comm == b->route.comm && a->route.peer == b->route.peer &&
           a->route.tag == b->route.tag && a->size == b->size;
}

static void warn_of_messages(const struct message_kind *kind, int64_t others)
{
    const struct route *route = &kind->stray.route;
    struct finding finding;
    finding_begin(&finding, "unreceived-message",
                  "%s%" PRId64 " message%s from %s with tag %d, of %" PRId64
                  " bytes, %s never received",
                  error_rank_prefix(), kind->count, kind->count == 1 ? "" : "s",
                  peer_name(route->comm, route->peer).text, (int)route->tag, kind->stray.size,
                  kind->count == 1 ? "was" : "were");
    finding_note(&finding, "Every send needs its receive. mpirun --check shows the send's line.");
    if (others)
        finding_note(&finding, "Nor were %" PRId64 " messages of other kinds.", others);
    error_warn_of(&finding);
}

void leftovers_report_collectives(struct comm *comm)
{
    struct stray stray;
    if (!is_excused && (stray_peek(comm, CHANNEL_BLOCKING, &stray) ||
                        stray_peek(comm, CHANNEL_COLLECTIVE, &stray)))
        audit_stray(&stray.route);
}

void leftovers_warn_of_messages(void)
{
    struct message_kind kinds[MAX_MESSAGE_KINDS];
    int kind_count = 0;
    int64_t others = 0;
    for (struct stray stray; !is_excused && stray_take(&stray);) {
        enum channel channel = stray.route.channel;
        if ((channel == CHANNEL_BLOCKING || channel == CHANNEL_COLLECTIVE) && stray.route.comm)
            audit_stray(&stray.route);
        if (channel != CHANNEL_USER)
            continue;
        int i = 0;
        while (i < kind_count && !are_alike(&kinds[i].stray, &stray))
            i++;
        if (i < kind_count)
            kinds[i].count++;
        else if (kind_count < MAX_MESSAGE_KINDS)
            kinds[kind_count++] = (struct message_kind){stray, 1};
        else
            others++;
    }
    for (int i = 0; i < kind_count; i++)
        warn_of_messages(&kinds[i], i == kind_count - 1 ? others : 0);
}
