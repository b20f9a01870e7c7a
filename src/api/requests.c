/* Starting, cancelling and freeing requests, and generalized ones. */
#include "api/argument.h"
#include "progress/generalized.h"
#include "stream/enqueue.h"

static int start_all(struct call call, int count, MPI_Request array_of_requests[])
{
    ARG_COUNT(&call, count);
    ARG_ARRAY(&call, array_of_requests, count);
    for (int i = 0; i < count && call_ok(&call); i++) {
        struct request *request = arg_request(&call, &array_of_requests[i]);
        REQUIRE(&call, request->persistent, MPI_ERR_REQUEST, "request %d is not persistent", i);
        REQUIRE(&call, !request->active, MPI_ERR_REQUEST,
                "request %d is still active; wait for it before starting it again", i);
        if (call_ok(&call))
            call.error = request_start(request);
    }
    return call_end(&call);
}

API(MPI_Start)(MPI_Request *request)
{
    return start_all(CALL, 1, request);
}

API(MPI_Startall)(int count, MPI_Request array_of_requests[])
{
    return start_all(CALL, count, array_of_requests);
}

API(MPI_Cancel)(MPI_Request *request)
{
    struct call call = CALL;
    struct request *found = arg_request(&call, request);
    REQUIRE(&call, found->ops->cancel || found->generalized, MPI_ERR_REQUEST,
            "this kind of request cannot be cancelled");
    if (call_ok(&call) && found->generalized)
        call.error = generalized_cancel(found);
    else if (call_ok(&call) && found->active)
        found->ops->cancel(found);
    return call_end(&call);
}

API(MPI_Request_free)(MPI_Request *request)
{
    struct call call = CALL;
    struct request *found = arg_request(&call, request);
    REQUIRE(&call, !enqueue_is_receive(found), MPI_ERR_REQUEST,
            "an enqueued receive joins its stream only at MPIX_Wait_enqueue, so cannot be freed");
    if (call_ok(&call)) {
        *request = MPI_REQUEST_NULL;
        if (found->generalized)
            call.error = generalized_free(found);
        else
            request_free(found);
    }
    return call_end(&call);
}

API(MPI_Grequest_start)(MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
                        MPI_Grequest_cancel_function *cancel_fn, void *extra_state,
                        MPI_Request *request)
{
    struct call call = CALL;
    struct generalized_callbacks callbacks = {query_fn, free_fn, cancel_fn, extra_state};
    arg_running(&call);
    CALL_REPORT(&call, request, generalized_start(callbacks));
    return call_end(&call);
}

API(MPI_Grequest_complete)(MPI_Request request)
{
    struct call call = CALL;
    struct request *found = arg_request(&call, &request);
    REQUIRE(&call, found->generalized, MPI_ERR_REQUEST, "request is not from MPI_Grequest_start");
    if (call_ok(&call))
        call.error = generalized_complete(found);
    return call_end(&call);
}
