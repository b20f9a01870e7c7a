/* Every form of MPI_Wait, MPI_Test and MPI_Request_get_status. */
#include "api/completion.h"

#include "api/argument.h"
#include "progress/generalized.h"
#include "progress/status.h"
#include "progress/wait.h"

enum manner {
    WAIT,
    TEST,
    PEEK, /* as TEST, but the requests stay as they are */
};

struct batch {
    struct call call;
    enum manner manner;
    MPI_Request *handles;
    int count;
    int failed; /* the request whose error the call has, or -1 */
};

static ALWAYS_INLINE struct batch open_batch(struct call call, enum manner manner, const char *name,
                                             int count, const MPI_Request *handles)
{
    arg_running(&call);
    ARG_COUNT(&call, count);
    arg_array(&call, name, handles, count);
    for (int i = 0; i < count && call_ok(&call); i++)
        if (unlikely(!handle_find(handles[i], HANDLE_REQUEST)) && handles[i] != MPI_REQUEST_NULL)
            call_reject(&call,
                        arg_explain_handle(arg_item_name(name, i), handles[i], HANDLE_REQUEST));
    return (struct batch){call, manner, (MPI_Request *)handles, count, -1};
}

static int close_batch(const struct batch *batch)
{
    if (unlikely(batch->failed >= 0))
        return call_end_releasing(&batch->call, batch->call.comm);
    return call_end(&batch->call);
}

/* NULL for a null or inactive request. Also for the second copy of one that was listed twice. */
static ALWAYS_INLINE struct request *active_request(const struct batch *batch, int index)
{
    struct request *request = handle_find(batch->handles[index], HANDLE_REQUEST);
    return request && request->active ? request : NULL;
}

static void report_nothing(MPI_Status *status)
{
    status_fill_empty(status);
    if (status)
        status->MPI_ERROR = MPI_SUCCESS;
}

COLD static void cite_origin(const struct request *request)
{
    if (call_errors_are_fatal(request->comm))
        error_cite(SITE_ROW(handle_origin(request->handle), "began the request"));
}

COLD static void note_failure(struct batch *batch, int index, struct comm *comm, int error)
{
    if (batch->call.comm)
        comm_release(batch->call.comm);
    batch->call.comm = comm ? comm_retain(comm) : NULL;
    batch->call.error = error;
    batch->failed = index;
}

/* Takes the result of a complete request, and returns its error. */
static ALWAYS_INLINE int harvest(struct batch *batch, int index, struct request *request,
                                 MPI_Status *status)
{
    int error = request->ops->result(request, status);
    if (unlikely(error)) {
        cite_origin(request);
        note_failure(batch, index, request->comm, error);
    }
    if (batch->manner == PEEK)
        return error;
    request->active = false;
    if (request->persistent)
        return error;
    batch->handles[index] = MPI_REQUEST_NULL;
    if (likely(!request->generalized)) {
        request_free(request);
        return error;
    }
    int later_error = generalized_free(request);
    if (later_error)
        note_failure(batch, index, NULL, later_error);
    return later_error ? later_error : error;
}

/* Sets MPI_ERROR in the statuses from `first` on, of which the one at `last` has `error`. */
COLD static void put_errors(struct batch *batch, MPI_Status *statuses, int first, int last,
                            int error)
{
    /* Now, with the true class: the other requests may never complete. */
    if (call_errors_are_fatal(batch->call.comm))
        call_end(&batch->call);
    batch->call.error = MPI_ERR_IN_STATUS;
    for (int i = first; statuses && i <= last; i++)
        statuses[i].MPI_ERROR = i == last ? error : MPI_SUCCESS;
}

/* As harvest(), for calls with many statuses. They get MPI_ERROR only once something has failed. */
static ALWAYS_INLINE void harvest_into(struct batch *batch, int index, struct request *request,
                                       MPI_Status *statuses, int place)
{
    bool had_failed = batch->failed >= 0;
    int error = harvest(batch, index, request, statuses ? &statuses[place] : NULL);
    if (unlikely(batch->failed >= 0))
        put_errors(batch, statuses, had_failed ? place : 0, place, error);
}

#define NONE_COMPLETE (-1)

/* The first complete request; otherwise NONE_COMPLETE, or MPI_UNDEFINED if none is even active. */
static int first_complete(const struct batch *batch)
{
    int outcome = MPI_UNDEFINED;
    for (int i = 0; i < batch->count; i++) {
        const struct request *request = active_request(batch, i);
        if (request && request_is_complete(request))
            return i;
        if (request)
            outcome = NONE_COMPLETE;
    }
    return outcome;
}

static int awaited_peer(const struct batch *batch)
{
    const struct request *only = batch->count == 1 ? active_request(batch, 0) : NULL;
    return only ? only->peer : PRESENCE_NOBODY;
}

static ALWAYS_INLINE int await_any(const struct batch *batch)
{
    int found = first_complete(batch);
    if (batch->manner != WAIT && found == NONE_COMPLETE)
        return wait_poll() ? first_complete(batch) : found;
    struct subject subject = {SUBJECT_ANY_REQUEST, batch->count, batch->handles};
    for (struct wait wait = {.peer = awaited_peer(batch), .subject = subject};
         found == NONE_COMPLETE;)
        if (wait_step(&wait))
            found = first_complete(batch);
    return found;
}

static ALWAYS_INLINE int complete_any(struct batch batch, int *indx, int *flag, MPI_Status *status)
{
    ARG_POINTER(&batch.call, indx);
    ARG_POINTER(&batch.call, flag);
    if (!call_ok(&batch.call))
        return close_batch(&batch);
    int found = await_any(&batch);
    *flag = found != NONE_COMPLETE;
    *indx = found >= 0 ? found : MPI_UNDEFINED;
    if (found >= 0)
        harvest(&batch, found, active_request(&batch, found), status);
    else if (found == MPI_UNDEFINED)
        report_nothing(status);
    return close_batch(&batch);
}

static int complete_some(struct batch batch, int *outcount, int array_of_indices[],
                         MPI_Status *statuses)
{
    ARG_POINTER(&batch.call, outcount);
    ARG_ARRAY(&batch.call, array_of_indices, batch.count);
    if (!call_ok(&batch.call))
        return close_batch(&batch);
    int found = await_any(&batch);
    *outcount = found == MPI_UNDEFINED ? MPI_UNDEFINED : 0;
    for (int i = found; i >= 0 && i < batch.count; i++) {
        struct request *request = active_request(&batch, i);
        if (request && request_is_complete(request)) {
            array_of_indices[*outcount] = i;
            harvest_into(&batch, i, request, statuses, (*outcount)++);
        }
    }
    return close_batch(&batch);
}

static bool all_complete(const struct batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const struct request *request = active_request(batch, i);
        if (request && !request_is_complete(request))
            return false;
    }
    return true;
}

static ALWAYS_INLINE int complete_all(struct batch batch, int *flag, MPI_Status *statuses)
{
    CALL_REPORT(&batch.call, flag,
                batch.manner == WAIT || all_complete(&batch) ||
                    (wait_poll() && all_complete(&batch)));
    if (!call_ok(&batch.call) || !*flag)
        return close_batch(&batch);
    for (int i = 0; i < batch.count; i++) {
        struct request *request = active_request(&batch, i);
        if (request) {
            request_wait(request);
            harvest_into(&batch, i, request, statuses, i);
        } else if (statuses) {
            report_nothing(&statuses[i]);
        }
    }
    return close_batch(&batch);
}

#define ONE(manner, request) open_batch(CALL, manner, "request", 1, request)
#define MANY(manner, count) open_batch(CALL, manner, "array_of_requests", count, array_of_requests)
#define UNWANTED (&(int){0})

int completion_wait(struct call call, MPI_Request *request, MPI_Status *status)
{
    return complete_any(open_batch(call, WAIT, "request", 1, request), UNWANTED, UNWANTED, status);
}

int completion_wait_all(struct call call, int count, MPI_Request array_of_requests[],
                        MPI_Status *statuses)
{
    return complete_all(open_batch(call, WAIT, "array_of_requests", count, array_of_requests),
                        UNWANTED, statuses);
}

API(MPI_Wait)(MPI_Request *request, MPI_Status *status)
{
    return completion_wait(CALL, request, status);
}

API(MPI_Test)(MPI_Request *request, int *flag, MPI_Status *status)
{
    return complete_any(ONE(TEST, request), UNWANTED, flag, status);
}

API(MPI_Request_get_status)(MPI_Request request, int *flag, MPI_Status *status)
{
    return complete_any(ONE(PEEK, &request), UNWANTED, flag, status);
}

API(MPI_Waitany)(int count, MPI_Request array_of_requests[], int *indx, MPI_Status *status)
{
    return complete_any(MANY(WAIT, count), indx, UNWANTED, status);
}

API(MPI_Testany)(int count, MPI_Request array_of_requests[], int *indx, int *flag,
                 MPI_Status *status)
{
    return complete_any(MANY(TEST, count), indx, flag, status);
}

API(MPI_Request_get_status_any)(int count, const MPI_Request array_of_requests[], int *indx,
                                int *flag, MPI_Status *status)
{
    return complete_any(MANY(PEEK, count), indx, flag, status);
}

API(MPI_Waitsome)(int incount, MPI_Request array_of_requests[], int *outcount,
                  int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(MANY(WAIT, incount), outcount, array_of_indices, array_of_statuses);
}

API(MPI_Testsome)(int incount, MPI_Request array_of_requests[], int *outcount,
                  int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(MANY(TEST, incount), outcount, array_of_indices, array_of_statuses);
}

API(MPI_Request_get_status_some)(int incount, const MPI_Request array_of_requests[], int *outcount,
                                 int array_of_indices[], MPI_Status *array_of_statuses)
{
    return complete_some(MANY(PEEK, incount), outcount, array_of_indices, array_of_statuses);
}

API(MPI_Waitall)(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses)
{
    return completion_wait_all(CALL, count, array_of_requests, array_of_statuses);
}

API(MPI_Testall)(int count, MPI_Request array_of_requests[], int *flag,
                 MPI_Status *array_of_statuses)
{
    return complete_all(MANY(TEST, count), flag, array_of_statuses);
}

API(MPI_Request_get_status_all)(int count, const MPI_Request array_of_requests[], int *flag,
                                MPI_Status *array_of_statuses)
{
    return complete_all(MANY(PEEK, count), flag, array_of_statuses);
}
