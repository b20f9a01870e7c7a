/* Streams, and the operations that are enqueued on them. The names are MPICH's. */
#include <stdlib.h>

#include "api/collective_forms.h"
#include "api/completion.h"
#include "api/construction.h"
#include "api/legs.h"
#include "stream/enqueue.h"
#include "stream/stream.h"

static bool parse_hex(const char *text, void *value, size_t size)
{
    if (!text || strlen(text) != 2 * size || strspn(text, "0123456789abcdefABCDEF") != 2 * size)
        return false;
    for (size_t i = 0; i < size; i++, text += 2)
        ((unsigned char *)value)[i] = strtoul((char[]){text[0], text[1], '\0'}, NULL, 16);
    return true;
}

int MPIX_Stream_create(MPI_Info info, MPIX_Stream *stream)
{
    struct call call = CALL;
    arg_running(&call);
    const struct info *hints = arg_hints(&call, info);
    const char *type = info_get(hints, "type");
    cuda_stream cuda_handle = NULL;
    if (type) {
        REQUIRE(&call, strcmp(type, "cudaStream_t") == 0, MPI_ERR_INFO_VALUE,
                "type = \"%s\", but only \"cudaStream_t\" is known", type);
        REQUIRE(&call, parse_hex(info_get(hints, "value"), &cuda_handle, sizeof cuda_handle),
                MPI_ERR_INFO_VALUE,
                "the key \"value\" must hold a cudaStream_t; set it with MPIX_Info_set_hex");
    }
    ARG_POINTER(&call, stream);
    struct stream *created = NULL;
    if (call_ok(&call))
        call.error = stream_create(type ? &cuda_handle : NULL, &created);
    if (call_ok(&call))
        *stream = handle_open(HANDLE_STREAM, created);
    return call_end(&call);
}

int MPIX_Stream_free(MPIX_Stream *stream)
{
    struct call call = CALL;
    ARG_POINTER(&call, stream);
    struct stream *found =
        call_ok(&call) ? arg_handle(&call, "*stream", *stream, HANDLE_STREAM) : NULL;
    if (call_ok(&call)) {
        handle_close(*stream);
        stream_release(found);
        *stream = MPIX_STREAM_NULL;
    }
    return call_end(&call);
}

static struct stream *arg_stream_or_null(struct call *call, MPIX_Stream stream)
{
    return stream == MPIX_STREAM_NULL ? NULL : arg_handle(call, "stream", stream, HANDLE_STREAM);
}

int MPIX_Stream_comm_create(MPI_Comm comm, MPIX_Stream stream, MPI_Comm *newcomm)
{
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm);
    struct stream *found = arg_stream_or_null(&call, stream);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_duplicate(parent, &made, NULL);
    if (made)
        call.error = stream_bind(made, found);
    if (made && !call_ok(&call)) {
        comm_release(made);
        made = NULL;
    }
    return call_end_with_comm(&call, made, newcomm);
}

/* Enqueued operations advance with no help from the program, so there is nothing to start. */
int MPIX_Start_progress_thread(MPIX_Stream stream)
{
    struct call call = CALL;
    arg_stream_or_null(&call, stream);
    return call_end(&call);
}

int MPIX_Stop_progress_thread(MPIX_Stream stream)
{
    struct call call = CALL;
    arg_stream_or_null(&call, stream);
    return call_end(&call);
}

static void arg_has_cuda_stream(struct call *call)
{
    const struct stream_binding *binding = call_ok(call) ? call->comm->binding : NULL;
    REQUIRE(call, binding && binding->stream && binding->stream->workspace, MPI_ERR_COMM,
            "%s has no CUDA stream; make one with MPIX_Stream_comm_create", comm_label(call->comm));
}

static int enqueue(struct call call, bool receives, struct ending ending, const void *buf,
                   int count, MPI_Datatype datatype, int peer, int tag, MPI_Comm comm)
{
    struct leg leg = arg_leg(&call, buf, count, datatype, peer, tag, comm, receives);
    arg_has_cuda_stream(&call);
    arg_ending(&call, ending);
    if (!call_ok(&call))
        return call_end(&call);
    struct request *request = receives ? enqueue_receive_request(&leg) : enqueue_send_request(&leg);
    if (ending.blocks)
        enqueue_wait_in_stream(request);
    call.error = end_request(request, ending);
    return call_end(&call);
}

int MPIX_Send_enqueue(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                      MPI_Comm comm)
{
    return enqueue(CALL, false, NOW(MPI_STATUS_IGNORE), buf, count, datatype, dest, tag, comm);
}

int MPIX_Isend_enqueue(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                       MPI_Comm comm, MPI_Request *request)
{
    return enqueue(CALL, false, LATER(request), buf, count, datatype, dest, tag, comm);
}

int MPIX_Recv_enqueue(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                      MPI_Comm comm, MPI_Status *status)
{
    return enqueue(CALL, true, NOW(status), buf, count, datatype, source, tag, comm);
}

int MPIX_Irecv_enqueue(void *buf, int count, MPI_Datatype datatype, int source, int tag,
                       MPI_Comm comm, MPI_Request *request)
{
    return enqueue(CALL, true, LATER(request), buf, count, datatype, source, tag, comm);
}

/* Handles that are not requests at all are left for the wait itself to explain. */
static struct call wait_in_stream(struct call call, int count, const MPI_Request *requests)
{
    for (int i = 0; requests && i < count; i++) {
        struct request *request = handle_find(requests[i], HANDLE_REQUEST);
        REQUIRE(&call, !request || enqueue_wait_in_stream(request), MPI_ERR_REQUEST,
                "request %d is not from MPIX_Isend_enqueue or MPIX_Irecv_enqueue", i);
    }
    return call;
}

int MPIX_Wait_enqueue(MPI_Request *request, MPI_Status *status)
{
    return completion_wait(wait_in_stream(CALL, 1, request), request, status);
}

int MPIX_Waitall_enqueue(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses)
{
    return completion_wait_all(wait_in_stream(CALL, count, array_of_requests), count,
                               array_of_requests, array_of_statuses);
}

int MPIX_Allreduce_enqueue(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype,
                           MPI_Op op, MPI_Comm comm)
{
    struct form *form = FORM(FORM_BLOCKING);
    form_begin(form, COLL_ALLREDUCE, comm);
    arg_has_cuda_stream(&form->call);
    form_reduction(form, sendbuf, recvbuf, count, datatype, op, true, true);
    if (call_ok(&form->call))
        form->call.error = enqueue_allreduce(form->collective);
    return call_end(&form->call);
}
