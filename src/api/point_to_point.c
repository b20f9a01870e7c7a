/* Sends, receives and probes. */
#include <assert.h>

#include "api/legs.h"
#include "diagnose/checked.h"
#include "diagnose/watched.h"

/* While a blocking call waits, another thread may free what it uses. */
static void hold(const struct leg *leg)
{
    assert(leg->route.comm && leg->buffer.type);
    comm_retain(leg->route.comm);
    datatype_retain(leg->buffer.type);
}

static int end_holding(const char *function, const struct leg *leg, int error)
{
    datatype_release(leg->buffer.type);
    return call_end_releasing(&(struct call){function, leg->route.comm, error}, leg->route.comm);
}

/* Out of line and by value, so that other jobs keep their arguments in registers. */
static NEVER_INLINE int observed_send(const char *function, struct leg leg, enum send_mode mode)
{
    hold(&leg);
    return end_holding(function, &leg,
                       settings.watched ? watched_send(leg, mode) : p2p_send(&leg, mode));
}

static NEVER_INLINE int observed_receive(const char *function, struct leg leg, MPI_Status *status)
{
    hold(&leg);
    return end_holding(function, &leg,
                       settings.watched ? watched_receive(leg, status) : p2p_receive(&leg, status));
}

static ALWAYS_INLINE int send(struct call call, enum send_mode mode, const void *buf,
                              MPI_Count count, MPI_Datatype datatype, int dest, int tag,
                              MPI_Comm comm)
{
    struct leg leg = arg_leg(&call, buf, count, datatype, dest, tag, comm, false);
    if (call_ok(&call) && observer_is_enabled())
        return observed_send(call.function, leg, mode);
    if (call_ok(&call))
        call.error = p2p_send(&leg, mode);
    return call_end(&call);
}

static ALWAYS_INLINE int send_later(struct call call, enum send_mode mode, bool persistent,
                                    const void *buf, MPI_Count count, MPI_Datatype datatype,
                                    int dest, int tag, MPI_Comm comm, MPI_Request *request)
{
    struct leg leg = arg_leg(&call, buf, count, datatype, dest, tag, comm, false);
    ARG_POINTER(&call, request);
    if (call_ok(&call) && unlikely(settings.watched))
        call.error = request_issue(watched_send_request(leg, mode), persistent, request);
    else if (call_ok(&call))
        call.error = p2p_issue_send(&leg, mode, persistent, request);
    return call_end(&call);
}

#define SEND(count_t, displacement_t) \
    const void *buf, count_t count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm
#define SEND_LATER(count_t, displacement_t) SEND(count_t, displacement_t), MPI_Request *request
#define SEND_FORMS(blocking, nonblocking, mode)                                                  \
    API_AND_LARGE(blocking, SEND, send(CALL, mode, buf, count, datatype, dest, tag, comm))       \
    API_AND_LARGE(nonblocking, SEND_LATER,                                                       \
                  send_later(CALL, mode, false, buf, count, datatype, dest, tag, comm, request)) \
    API_AND_LARGE(blocking##_init, SEND_LATER,                                                   \
                  send_later(CALL, mode, true, buf, count, datatype, dest, tag, comm, request))

SEND_FORMS(MPI_Send, MPI_Isend, SEND_STANDARD)
SEND_FORMS(MPI_Rsend, MPI_Irsend, SEND_STANDARD)
SEND_FORMS(MPI_Ssend, MPI_Issend, SEND_SYNCHRONOUS)
SEND_FORMS(MPI_Bsend, MPI_Ibsend, SEND_BUFFERED)

static ALWAYS_INLINE int receive(struct call call, void *buf, MPI_Count count,
                                 MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
                                 MPI_Status *status)
{
    struct leg leg = arg_leg(&call, buf, count, datatype, source, tag, comm, true);
    if (call_ok(&call) && observer_is_enabled())
        return observed_receive(call.function, leg, status);
    if (call_ok(&call))
        call.error = p2p_receive(&leg, status);
    return call_end(&call);
}

static ALWAYS_INLINE int receive_later(struct call call, bool persistent, void *buf,
                                       MPI_Count count, MPI_Datatype datatype, int source, int tag,
                                       MPI_Comm comm, MPI_Request *request)
{
    struct leg leg = arg_leg(&call, buf, count, datatype, source, tag, comm, true);
    ARG_POINTER(&call, request);
    if (call_ok(&call) && unlikely(settings.watched))
        call.error = request_issue(watched_receive_request(leg), persistent, request);
    else if (call_ok(&call))
        call.error = p2p_issue_receive(&leg, persistent, request);
    return call_end(&call);
}

#define RECV_FROM(count_t) \
    void *buf, count_t count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm
#define RECV(count_t, displacement_t) RECV_FROM(count_t), MPI_Status *status
#define RECV_LATER(count_t, displacement_t) RECV_FROM(count_t), MPI_Request *request

API_AND_LARGE(MPI_Recv, RECV, receive(CALL, buf, count, datatype, source, tag, comm, status))
API_AND_LARGE(MPI_Irecv, RECV_LATER,
              receive_later(CALL, false, buf, count, datatype, source, tag, comm, request))
API_AND_LARGE(MPI_Recv_init, RECV_LATER,
              receive_later(CALL, true, buf, count, datatype, source, tag, comm, request))

static int send_receive(struct call call, struct ending ending, bool replaces, const void *sendbuf,
                        MPI_Count sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                        void *recvbuf, MPI_Count recvcount, MPI_Datatype recvtype, int source,
                        int recvtag, MPI_Comm comm)
{
    struct comm *on = ARG_COMM(&call, comm);
    struct leg out;
    struct leg in;
    out.buffer = ARG_BUFFER(&call, sendbuf, sendcount, sendtype);
    out.route = ARG_DESTINATION(&call, on, dest, sendtag);
    in.buffer = ARG_BUFFER(&call, recvbuf, recvcount, recvtype);
    in.route = ARG_SOURCE(&call, on, source, recvtag);
    arg_ending(&call, ending);
    if (!call_ok(&call))
        return call_end(&call);
    if (ending.blocks && sendbuf != recvbuf && !observer_is_enabled()) {
        call.error = p2p_send_receive(&out, &in, ending.status);
        return call_end(&call);
    }
    out.route.channel = in.route.channel = checked_users_channel();
    struct request *request = p2p_send_receive_request(&out, &in);
    if (unlikely(settings.watched))
        request = watched_transfer(request, &out, replaces, &in, ending.blocks);
    comm_retain(on);
    call.error = end_request(request, ending);
    return call_end_releasing(&call, on);
}

#define BOTH(count_t)                                                                     \
    const void *sendbuf, count_t sendcount, MPI_Datatype sendtype, int dest, int sendtag, \
        void *recvbuf, count_t recvcount, MPI_Datatype recvtype, int source, int recvtag, \
        MPI_Comm comm
#define SENDRECV(count_t, displacement_t) BOTH(count_t), MPI_Status *status
#define ISENDRECV(count_t, displacement_t) BOTH(count_t), MPI_Request *request

API_AND_LARGE(MPI_Sendrecv, SENDRECV,
              send_receive(CALL, NOW(status), false, sendbuf, sendcount, sendtype, dest, sendtag,
                           recvbuf, recvcount, recvtype, source, recvtag, comm))
API_AND_LARGE(MPI_Isendrecv, ISENDRECV,
              send_receive(CALL, LATER(request), false, sendbuf, sendcount, sendtype, dest, sendtag,
                           recvbuf, recvcount, recvtype, source, recvtag, comm))

static int replace(struct call call, struct ending ending, void *buf, MPI_Count count,
                   MPI_Datatype datatype, int dest, int sendtag, int source, int recvtag,
                   MPI_Comm comm)
{
    ARG_COMM(&call, comm);
    ARG_BUFFER(&call, buf, count, datatype);
    return send_receive(call, ending, true, buf, count, datatype, dest, sendtag, buf, count,
                        datatype, source, recvtag, comm);
}

#define IN_ONE(count_t)                                                                 \
    void *buf, count_t count, MPI_Datatype datatype, int dest, int sendtag, int source, \
        int recvtag, MPI_Comm comm
#define REPLACE(count_t, displacement_t) IN_ONE(count_t), MPI_Status *status
#define IREPLACE(count_t, displacement_t) IN_ONE(count_t), MPI_Request *request

API_AND_LARGE(MPI_Sendrecv_replace, REPLACE,
              replace(CALL, NOW(status), buf, count, datatype, dest, sendtag, source, recvtag,
                      comm))
API_AND_LARGE(MPI_Isendrecv_replace, IREPLACE,
              replace(CALL, LATER(request), buf, count, datatype, dest, sendtag, source, recvtag,
                      comm))

static int receive_matched(struct call call, struct ending ending, void *buf, MPI_Count count,
                           MPI_Datatype datatype, MPI_Message *message)
{
    arg_running(&call);
    ARG_POINTER(&call, message);
    if (call_ok(&call) && *message != MPI_MESSAGE_NO_PROC) {
        const struct matched *matched = arg_handle(&call, "*message", *message, HANDLE_MESSAGE);
        call.comm = matched ? matched->comm : NULL;
    }
    struct buffer buffer = ARG_BUFFER(&call, buf, count, datatype);
    arg_ending(&call, ending);
    if (!call_ok(&call))
        return call_end(&call);

    /* The message may hold the last reference to the communicator, whose handler we need. */
    struct request *request = p2p_matched_request(&buffer, *message);
    struct comm *held = comm_retain(request->comm);
    if (unlikely(settings.watched) && *message != MPI_MESSAGE_NO_PROC)
        request =
            watched_transfer(request, NULL, false, &(struct leg){.buffer = buffer}, ending.blocks);
    *message = MPI_MESSAGE_NULL;
    call.error = end_request(request, ending);
    return call_end_releasing(&call, held);
}

#define MATCHED(count_t) void *buf, count_t count, MPI_Datatype datatype, MPI_Message *message
#define MRECV(count_t, displacement_t) MATCHED(count_t), MPI_Status *status
#define IMRECV(count_t, displacement_t) MATCHED(count_t), MPI_Request *request

API_AND_LARGE(MPI_Mrecv, MRECV, receive_matched(CALL, NOW(status), buf, count, datatype, message))
API_AND_LARGE(MPI_Imrecv, IMRECV,
              receive_matched(CALL, LATER(request), buf, count, datatype, message))

static int probe(struct call call, bool block, bool take, int source, int tag, MPI_Comm comm,
                 int *flag, MPI_Message *message, MPI_Status *status)
{
    struct comm *on = ARG_COMM(&call, comm);
    struct route route = ARG_SOURCE(&call, on, source, tag);
    route.channel = checked_users_channel();
    ARG_ARRAY(&call, message, take);
    struct comm *held = on ? comm_retain(on) : NULL;
    CALL_REPORT(&call, flag, message_probe(&route, block, message, status));
    return call_end_releasing(&call, held);
}

API(MPI_Probe)(int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    return probe(CALL, true, false, source, tag, comm, &(int){0}, NULL, status);
}

API(MPI_Iprobe)(int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    return probe(CALL, false, false, source, tag, comm, flag, NULL, status);
}

API(MPI_Mprobe)(int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    return probe(CALL, true, true, source, tag, comm, &(int){0}, message, status);
}

API(MPI_Improbe)(int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
                 MPI_Status *status)
{
    return probe(CALL, false, true, source, tag, comm, flag, message, status);
}
