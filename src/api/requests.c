/* Starting, cancelling and freeing requests. */
#include "api/argument.h"
#include "progress/request.h"

static struct request *arg_request(struct call *call, const MPI_Request *request)
{
    ARG_POINTER(call, request);
    struct request *found =
        call_ok(call) ? arg_handle(call, "request", *request, HANDLE_REQUEST) : NULL;
    call->comm = found ? found->comm : NULL;
    return found;
}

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
    REQUIRE(&call, found->ops->cancel, MPI_ERR_REQUEST, "this kind of request cannot be cancelled");
    if (call_ok(&call) && found->active)
        found->ops->cancel(found);
    return call_end(&call);
}

API(MPI_Request_free)(MPI_Request *request)
{
    struct call call = CALL;
    struct request *found = arg_request(&call, request);
    if (call_ok(&call)) {
        request_free(found);
        *request = MPI_REQUEST_NULL;
    }
    return call_end(&call);
}
