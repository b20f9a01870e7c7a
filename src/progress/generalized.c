#include "progress/generalized.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "progress/presence.h"
#include "progress/status.h"

struct generalized {
    struct request request;
    struct generalized_callbacks callbacks;
    bool complete;
    bool freed; /* before it was complete; its handle is still needed for that */
};

int generalized_alive;

static struct generalized *generalized_of(const struct request *request)
{
    return CONTAINER_OF(request, struct generalized, request);
}

static int outcome(int result, const char *which)
{
    return result ? error_set(result, "the request's %s function returned %d", which, result)
                  : result;
}

static int start(struct request *)
{
    return MPI_SUCCESS;
}

static bool is_complete(const struct request *request)
{
    return generalized_of(request)->complete;
}

static int query(struct request *request, MPI_Status *status)
{
    const struct generalized_callbacks *callbacks = &generalized_of(request)->callbacks;
    MPI_Status unwanted;
    status = status ? status : &unwanted;
    status_fill_empty(status);
    struct lock_pause pause = lock_suspend();
    int result = callbacks->query ? callbacks->query(callbacks->state, status) : MPI_SUCCESS;
    lock_resume(pause);
    return outcome(result, "query");
}

static void destroy(struct request *request)
{
    generalized_alive--;
    free(generalized_of(request));
}

MPI_Request generalized_start(struct generalized_callbacks callbacks)
{
    static const struct request_ops ops = {start, is_complete, query, NULL, destroy};
    struct generalized *made = memory_alloc(1, sizeof *made);
    *made = (struct generalized){{&ops, .peer = PRESENCE_NOBODY}, .callbacks = callbacks};
    MPI_Request handle = MPI_REQUEST_NULL;
    request_issue(&made->request, false, &handle);
    made->request.generalized = true;
    generalized_alive++;
    return handle;
}

int generalized_complete(struct request *request)
{
    generalized_of(request)->complete = true;
    return generalized_of(request)->freed ? generalized_free(request) : MPI_SUCCESS;
}

int generalized_cancel(struct request *request)
{
    struct generalized_callbacks callbacks = generalized_of(request)->callbacks;
    bool complete = is_complete(request);
    struct lock_pause pause = lock_suspend();
    int result = callbacks.cancel ? callbacks.cancel(callbacks.state, complete) : MPI_SUCCESS;
    lock_resume(pause);
    return outcome(result, "cancel");
}

int generalized_free(struct request *request)
{
    struct generalized_callbacks callbacks = generalized_of(request)->callbacks;
    generalized_of(request)->freed = true;
    if (!is_complete(request))
        return MPI_SUCCESS;
    request_free(request);
    struct lock_pause pause = lock_suspend();
    int result = callbacks.free ? callbacks.free(callbacks.state) : MPI_SUCCESS;
    lock_resume(pause);
    return outcome(result, "free");
}
