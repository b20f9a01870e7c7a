#include "progress/request.h"

#include "progress/status.h"
#include "progress/wait.h"

/* Requests that were freed while active. */
static struct request *orphans;
static size_t orphan_count;
static size_t orphan_limit;

int request_empty_result(struct request *, MPI_Status *status)
{
    status_fill_empty(status);
    return MPI_SUCCESS;
}

void request_wait_for_pending(const struct request *request)
{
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

void request_abandon_active(struct request *request)
{
    if (request_is_complete(request)) {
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
