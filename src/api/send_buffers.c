/* The buffers for buffered sends: the process's, and those of communicators and sessions. */
#include "api/argument.h"
#include "p2p/buffered.h"

struct owner {
    void *handle;
    enum handle_kind kind;
};

#define PROCESS ((struct owner){NULL, HANDLE_UNUSED})
#define COMM ((struct owner){comm, HANDLE_COMM})
#define SESSION ((struct owner){session, HANDLE_SESSION})

static struct send_buffer **arg_place(struct call *call, struct owner owner)
{
    arg_running(call);
    struct comm *comm =
        owner.kind == HANDLE_UNUSED ? NULL : arg_comm_of(call, owner.handle, owner.kind);
    return comm ? &comm->send_buffer : &buffered_default;
}

static int attach(struct call call, struct owner owner, void *buffer, MPI_Count size)
{
    struct send_buffer **place = arg_place(&call, owner);
    if (buffer != MPI_BUFFER_AUTOMATIC)
        ARG_NOT_NEGATIVE(&call, size);
    REQUIRE(&call, buffer || size == 0, MPI_ERR_BUFFER, "buffer is a null pointer");
    if (call_ok(&call))
        call.error = buffered_attach(place, buffer, size, owner.kind == HANDLE_SESSION);
    return call_end(&call);
}

static int detach(struct call call, struct owner owner, void *buffer_addr, struct results size)
{
    struct send_buffer **place = arg_place(&call, owner);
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

static int flush(struct call call, struct owner owner)
{
    struct send_buffer **place = arg_place(&call, owner);
    if (call_ok(&call))
        buffered_flush(*place);
    return call_end(&call);
}

static int flush_later(struct call call, struct owner owner, MPI_Request *request)
{
    struct send_buffer **place = arg_place(&call, owner);
    ARG_POINTER(&call, request);
    if (call_ok(&call))
        call.error = request_issue(buffered_flush_request(place, call.comm ? call.comm : comm_self),
                                   false, request);
    return call_end(&call);
}

#define ATTACH(count_t, displacement_t) void *buffer, count_t size
#define DETACH(count_t, displacement_t) void *buffer_addr, count_t *size
#define COMM_ATTACH(count_t, displacement_t) MPI_Comm comm, ATTACH(count_t, displacement_t)
#define COMM_DETACH(count_t, displacement_t) MPI_Comm comm, DETACH(count_t, displacement_t)
#define SESSION_ATTACH(count_t, displacement_t) MPI_Session session, ATTACH(count_t, displacement_t)
#define SESSION_DETACH(count_t, displacement_t) MPI_Session session, DETACH(count_t, displacement_t)

API_AND_LARGE(MPI_Buffer_attach, ATTACH, attach(CALL, PROCESS, buffer, size))
API_AND_LARGE(MPI_Buffer_detach, DETACH, detach(CALL, PROCESS, buffer_addr, RESULTS(size)))
API_AND_LARGE(MPI_Comm_attach_buffer, COMM_ATTACH, attach(CALL, COMM, buffer, size))
API_AND_LARGE(MPI_Comm_detach_buffer, COMM_DETACH, detach(CALL, COMM, buffer_addr, RESULTS(size)))
API_AND_LARGE(MPI_Session_attach_buffer, SESSION_ATTACH, attach(CALL, SESSION, buffer, size))
API_AND_LARGE(MPI_Session_detach_buffer, SESSION_DETACH,
              detach(CALL, SESSION, buffer_addr, RESULTS(size)))

API(MPI_Buffer_flush)(void)
{
    return flush(CALL, PROCESS);
}

API(MPI_Comm_flush_buffer)(MPI_Comm comm)
{
    return flush(CALL, COMM);
}

API(MPI_Buffer_iflush)(MPI_Request *request)
{
    return flush_later(CALL, PROCESS, request);
}

API(MPI_Comm_iflush_buffer)(MPI_Comm comm, MPI_Request *request)
{
    return flush_later(CALL, COMM, request);
}

API(MPI_Session_flush_buffer)(MPI_Session session)
{
    return flush(CALL, SESSION);
}

API(MPI_Session_iflush_buffer)(MPI_Session session, MPI_Request *request)
{
    return flush_later(CALL, SESSION, request);
}
