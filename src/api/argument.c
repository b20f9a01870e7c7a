#include "api/argument.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "progress/request.h"

static const struct {
    const void *null;
    const char *null_name;
    const char *noun;
    int class;
} kinds[] = {
    [HANDLE_COMM] = {MPI_COMM_NULL, "MPI_COMM_NULL", "a communicator", MPI_ERR_COMM},
    [HANDLE_DATATYPE] = {MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL", "a datatype", MPI_ERR_TYPE},
    [HANDLE_ERRHANDLER] = {MPI_ERRHANDLER_NULL, "MPI_ERRHANDLER_NULL", "an error handler",
                           MPI_ERR_ERRHANDLER},
    [HANDLE_GROUP] = {MPI_GROUP_NULL, "MPI_GROUP_NULL", "a group", MPI_ERR_GROUP},
    [HANDLE_INFO] = {MPI_INFO_NULL, "MPI_INFO_NULL", "an info object", MPI_ERR_INFO},
    [HANDLE_MESSAGE] = {MPI_MESSAGE_NULL, "MPI_MESSAGE_NULL", "a message", MPI_ERR_REQUEST},
    [HANDLE_OP] = {MPI_OP_NULL, "MPI_OP_NULL", "an operator", MPI_ERR_OP},
    [HANDLE_REQUEST] = {MPI_REQUEST_NULL, "MPI_REQUEST_NULL", "a request", MPI_ERR_REQUEST},
    [HANDLE_FILE] = {MPI_FILE_NULL, "MPI_FILE_NULL", "a file", MPI_ERR_FILE},
    [HANDLE_SESSION] = {MPI_SESSION_NULL, "MPI_SESSION_NULL", "a session", MPI_ERR_SESSION},
    [HANDLE_WIN] = {MPI_WIN_NULL, "MPI_WIN_NULL", "a window", MPI_ERR_WIN},
    [HANDLE_STREAM] = {MPIX_STREAM_NULL, "MPIX_STREAM_NULL", "a stream", MPI_ERR_ARG},
};

const char *arg_null_name(const void *handle, enum handle_kind kind)
{
    return handle == kinds[kind].null ? kinds[kind].null_name : NULL;
}

const char *arg_item_name(const char *name, int64_t index)
{
    static thread_local char text[64];
    snprintf(text, sizeof text, "%s[%" PRId64 "]", name, index);
    return text;
}

int arg_explain_phase(void)
{
    error_describe("called %s",
                   runtime.phase == RUNTIME_NOT_STARTED ? "before MPI_Init" : "after MPI_Finalize");
    error_advise("MPI_Init comes before all other calls, and MPI_Finalize after them.");
    return MPI_ERR_OTHER;
}

int arg_explain_handle(const char *name, const void *handle, enum handle_kind kind)
{
    if (runtime.phase != RUNTIME_RUNNING && kind != HANDLE_INFO && kind != HANDLE_ERRHANDLER)
        return arg_explain_phase();
    int class = kinds[kind].class;
    if (handle == kinds[kind].null)
        return error_set(class, "%s is %s", name, kinds[kind].null_name);
    if (handle_was_closed(handle))
        return error_set(class, "%s has been %s", name,
                         kind == HANDLE_REQUEST ? "completed or freed" : "freed");
    return error_set(class, "%s = %#" PRIxPTR " is not %s; was it ever set?", name,
                     (uintptr_t)handle, kinds[kind].noun);
}

int arg_explain_buffer(const char *start_name, const char *count_name, const char *type_name,
                       const void *start, int64_t count, MPI_Datatype type)
{
    struct call call = {0};
    arg_not_negative(&call, count_name, count, MPI_ERR_COUNT);
    const struct datatype *found = arg_type(&call, type_name, type);
    REQUIRE(&call, found->committed, MPI_ERR_TYPE, "%s needs MPI_Type_commit first", type_name);
    REQUIRE(&call, count <= found->max_count, MPI_ERR_COUNT,
            "%s = %" PRId64 " of %s is more than any memory holds", count_name, count,
            datatype_label(found));
    REQUIRE(&call, start != MPI_IN_PLACE, MPI_ERR_BUFFER, "%s cannot be MPI_IN_PLACE here",
            start_name);
    REQUIRE(&call, start, MPI_ERR_BUFFER, "%s is a null pointer, but %s = %" PRId64, start_name,
            count_name, count);
    REQUIRE(&call, (uintptr_t)start < 4096, MPI_ERR_BUFFER,
            "the displacements of %s lead from %s = %p to no address", type_name, start_name,
            start);
    REQUIRE(&call, false, MPI_ERR_BUFFER, "%s = %p is not an address; is an & missing?", start_name,
            start);
    return call.error;
}

struct comm *arg_comm_of(struct call *call, void *handle, enum handle_kind kind)
{
    if (kind == HANDLE_COMM)
        return arg_comm(call, "comm", handle);
    if (kind == HANDLE_FILE && handle == MPI_FILE_NULL && comm_no_file)
        return call->comm = comm_no_file;
    arg_owner(call,
              kind == HANDLE_WIN    ? "win"
              : kind == HANDLE_FILE ? "file"
                                    : "session",
              handle, kind);
    return call->comm;
}

struct errhandler *arg_errhandler_for(struct call *call, MPI_Errhandler errhandler,
                                      enum handle_kind kind)
{
    struct errhandler *found = errhandler_find(errhandler);
    if (call_ok(call) && !found)
        call_reject(call, arg_explain_handle("errhandler", errhandler, HANDLE_ERRHANDLER));
    REQUIRE(call, !found->function || kind == HANDLE_UNUSED || found->owner_kind == kind,
            MPI_ERR_ERRHANDLER, "errhandler is for %s, not for %s", kinds[found->owner_kind].noun,
            kinds[kind].noun);
    return found;
}

struct request *arg_request(struct call *call, const MPI_Request *request)
{
    ARG_POINTER(call, request);
    struct request *found =
        call_ok(call) ? arg_handle(call, "request", *request, HANDLE_REQUEST) : NULL;
    call->comm = found ? found->comm : NULL;
    return found;
}

void arg_distinct_ranks(struct call *call, const int *ranks, int count, int size)
{
    ARG_ARRAY(call, ranks, count);
    bool *seen = memory_zeroed(size, sizeof *seen);
    for (int i = 0; i < count && call_ok(call); i++) {
        REQUIRE(call, ranks[i] >= 0 && ranks[i] < size, MPI_ERR_RANK,
                "ranks[%d] = %d, but there are only %d ranks", i, ranks[i], size);
        REQUIRE(call, !seen[ranks[i]], MPI_ERR_RANK, "ranks[%d] = %d is listed twice", i, ranks[i]);
        if (call_ok(call))
            seen[ranks[i]] = true;
    }
    free(seen);
}

void call_report_string(struct call *call, char *place, int *resultlen, size_t room,
                        const char *text)
{
    arg_array(call, "the string for the result", place, 1);
    ARG_POINTER(call, resultlen);
    if (!call_ok(call))
        return;
    snprintf(place, room, "%s", text);
    *resultlen = (int)strlen(place);
}
