#include "progress/request.h"

#include "base/handle.h"
#include "progress/status.h"
#include "progress/wait.h"

/* Requests that were freed while active. */
static struct request *orphans;
static size_t orphan_count;
static size_t orphan_limit;

int request_empty_result(struct request *request, MPI_Status *status)
{
    (void)request;
    status_fill_empty(status);
    return MPI_SUCCESS;
}

int request_start(struct request *request)
{
    int error = request->ops->start(request);
    request->active = !error;
    return error;
}

int request_issue(struct request *request, bool persistent, MPI_Request *handle)
{
    request->persistent = persistent;
    request->active = request->generalized = false;
    int error = persistent ? MPI_SUCCESS : request_start(request);
    if (error)
        request->ops->destroy(request);
    else
        *handle = request->handle = handle_open(HANDLE_REQUEST, request);
    return error;
}

void request_wait(const struct request *request)
{
    if (request_is_complete(request))
        return;
    struct wait wait = {.subject = {SUBJECT_REQUEST, .object = request}};
    do {
        wait.peer = request->peer; /* a collective's changes with every round */
        wait_step(&wait);
    } while (!request_is_complete(request));
}

int request_run(struct request *request, MPI_Status *status)
{
    int error = request->ops->start(request);
    if (!error) {
        request_wait(request);
        error = request->ops->result(request, status);
    }
    request->ops->destroy(request);
    return error;
}

/* The list is swept each time that it doubles, which keeps the cost for each request constant. */
static void sweep_orphans(void)
{
    for (struct request **link = &orphans; *link;) {
        struct request *orphan = *link;
        if (request_is_complete(orphan)) {
            *link = orphan->next;
            orphan_count--;
            orphan->ops->destroy(orphan);
        } else {
            link = &orphan->next;
        }
    }
    orphan_limit = 2 * orphan_count;
}

void request_free(struct request *request)
{
    handle_close(request->handle);
    request_abandon(request);
}

void request_abandon(struct request *request)
{
    if (!request->active || request_is_complete(request)) {
        request->ops->destroy(request);
        return;
    }
    request->next = orphans;
    orphans = request;
    if (++orphan_count > orphan_limit) {
        wait_poll();
        sweep_orphans();
    }
}

void requests_close(void)
{
    for (struct request *orphan = orphans; orphan; orphan = orphan->next)
        if (orphan->ops->cancel)
            orphan->ops->cancel(orphan);
    sweep_orphans();
}
