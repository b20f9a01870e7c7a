/* The buffers for buffered sends: the process's, and those of single communicators. */
#include "api/argument.h"
#include "p2p/buffered.h"

/* `comm` is NULL in the calls for the process's buffer. */
static struct send_buffer **arg_place(struct call *call, const MPI_Comm *comm)
{
    arg_running(call);
    struct comm *owner = comm ? arg_comm(call, "comm", *comm) : NULL;
    return owner ? &owner->send_buffer : &buffered_default;
}

static int attach(struct call call, const MPI_Comm *comm, void *buffer, MPI_Count size)
{
    struct send_buffer **place = arg_place(&call, comm);
    if (buffer != MPI_BUFFER_AUTOMATIC)
        ARG_NOT_NEGATIVE(&call, size);
    REQUIRE(&call, buffer || size == 0, MPI_ERR_BUFFER, "buffer is a null pointer");
    if (call_ok(&call))
        call.error = buffered_attach(place, buffer, size);
    return call_end(&call);
}

static int detach(struct call call, const MPI_Comm *comm, void *buffer_addr, struct results size)
{
    struct send_buffer **place = arg_place(&call, comm);
    ARG_POINTER(&call, buffer_addr);
    arg_array(&call, "size", size.values, 1);
    if (call_ok(&call)) {
        void *start;
        int64_t bytes;
        buffered_detach(place, &start, &bytes);
        memcpy(buffer_addr, &start, sizeof start);
        results_put(size, 0, bytes);
    }
    return call_end(&call);
}

static int flush(struct call call, const MPI_Comm *comm)
{
    struct send_buffer **place = arg_place(&call, comm);
    if (call_ok(&call))
        buffered_flush(*place);
    return call_end(&call);
}

static int flush_later(struct call call, const MPI_Comm *comm, MPI_Request *request)
{
    struct send_buffer **place = arg_place(&call, comm);
    ARG_POINTER(&call, request);
    if (call_ok(&call))
        call.error = request_issue(buffered_flush_request(place, comm ? call.comm : comm_self),
                                   false, request);
    return call_end(&call);
}

#define ATTACH(count_t, displacement_t) void *buffer, count_t size
#define DETACH(count_t, displacement_t) void *buffer_addr, count_t *size
#define COMM_ATTACH(count_t, displacement_t) MPI_Comm comm, ATTACH(count_t, displacement_t)
#define COMM_DETACH(count_t, displacement_t) MPI_Comm comm, DETACH(count_t, displacement_t)

API_AND_LARGE(MPI_Buffer_attach, ATTACH, attach(CALL, NULL, buffer, size))
API_AND_LARGE(MPI_Buffer_detach, DETACH, detach(CALL, NULL, buffer_addr, RESULTS(size)))
API_AND_LARGE(MPI_Comm_attach_buffer, COMM_ATTACH, attach(CALL, &comm, buffer, size))
API_AND_LARGE(MPI_Comm_detach_buffer, COMM_DETACH, detach(CALL, &comm, buffer_addr, RESULTS(size)))

API(MPI_Buffer_flush)(void)
{
    return flush(CALL, NULL);
}

API(MPI_Comm_flush_buffer)(MPI_Comm comm)
{
    return flush(CALL, &comm);
}

API(MPI_Buffer_iflush)(MPI_Request *request)
{
    return flush_later(CALL, NULL, request);
}

API(MPI_Comm_iflush_buffer)(MPI_Comm comm, MPI_Request *request)
{
    return flush_later(CALL, &comm, request);
}
