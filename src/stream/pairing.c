#include "stream/pairing.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "boot/job.h"
#include "cuda/memory.h"
#include "p2p/p2p.h"
#include "progress/progress.h"
#include "stream/deferred.h"
#include "stream/relay.h"

#define LONGEST_NAP (200 * MICROSECOND)

/*
 * A receipt gives a mailbox back to its owner: at once if the emptying is enqueued, since the next
 * use waits its turn, and for a graph when that is gone. It is an empty message, tagged with the
 * id.
 */
struct receipt {
    struct deferred due;
    int owner; /* a rank of the job */
    int mailbox_id;
};

static struct leg receipt_leg(int peer, int tag)
{
    return (struct leg){buffer_of_bytes(NULL, 0), {comm_runtime, CHANNEL_STREAM, peer, tag}};
}

static void send_receipt(struct deferred *due)
{
    struct receipt *receipt = CONTAINER_OF(due, struct receipt, due);
    if (receipt->owner == job.rank) {
        mailbox_release(mailbox_with_id(receipt->mailbox_id));
    } else { /* the owner may be outside MPI for a long time */
        struct leg leg = receipt_leg(receipt->owner, receipt->mailbox_id);
        struct request *request = p2p_send_request(&leg, SEND_STANDARD);
        request_start(request);
        request_abandon(request);
    }
    free(receipt);
}

static int give_back(struct enqueuing *call, int owner, int mailbox_id)
{
    struct receipt receipt = {{.run = send_receipt}, owner, mailbox_id};
    struct receipt *kept = memory_copy(&receipt, 1, sizeof receipt);
    if (call->graph)
        return cuda_graph_on_release(call->graph, defer, &kept->due);
    kept->due.next = call->receipts;
    call->receipts = &kept->due;
    return MPI_SUCCESS;
}

static void collect_receipts(void)
{
    struct leg any = receipt_leg(MPI_ANY_SOURCE, MPI_ANY_TAG);
    for (MPI_Status status; message_probe(&any.route, false, NULL, &status);) {
        struct leg found = receipt_leg(status.MPI_SOURCE, status.MPI_TAG);
        p2p_receive(&found, MPI_STATUS_IGNORE);
        mailbox_release(mailbox_with_id(status.MPI_TAG));
    }
}

int enqueuing_begin(struct enqueuing *call, struct comm *comm)
{
    call->comm = comm;
    call->receipts = NULL;
    call->stream = comm->binding->stream;
    int error = cuda_enter(call->stream->workspace->context, &call->scope);
    if (error)
        return error;
    error = cuda_capturing_graph(call->stream->cuda, &call->graph);
    if (error)
        cuda_leave(&call->scope);
    return error;
}

/* Not the wait loop: no event tells of the GPU, and its work must not be taken for a deadlock. */
int enqueuing_synchronize(const struct enqueuing *call)
{
    int64_t began = clock_nanoseconds();
    while (cuda.cuStreamQuery(call->stream->cuda) == CUDA_ERROR_NOT_READY) {
        if (progress_poll())
            continue;
        struct lock_pause pause = lock_suspend();
        clock_nap(clock_nanoseconds() - began, LONGEST_NAP);
        lock_resume(pause);
    }
    return CUDA_CALL(cuStreamSynchronize, call->stream->cuda);
}

int enqueuing_end(struct enqueuing *call, int error, bool synchronize)
{
    while (call->receipts) {
        struct deferred *due = call->receipts;
        call->receipts = due->next;
        send_receipt(due);
    }
    deferred_run_all();
    if (!error && !call->graph && (synchronize || settings.serial_enqueue))
        error = enqueuing_synchronize(call);
    cuda_leave(&call->scope);
    return error;
}

int pairing_check_buffer(const struct buffer *buffer)
{
    if (buffer_is_dense(buffer) || cuda_memory_of(buffer_lowest_byte(buffer)).kind != MEMORY_HOST)
        return MPI_SUCCESS;
    return error_set(
        MPI_ERR_BUFFER,
        "the GPU cannot reach a derived type in pageable memory; pin it with MPIX_Cuda_pin");
}

int pairing_send(struct enqueuing *call, const struct buffer *data, const struct route *route)
{
    static uint32_t serial;
    enum way way = call->comm->binding->ways[route->peer];
    if (way == WAY_NONE)
        return error_set(MPI_ERR_RANK, "rank %d has no CUDA stream on this communicator",
                         route->peer);
    collect_receipts();
    struct mailbox *mailbox;
    int error = mailbox_take(call->stream->workspace, way == WAY_RELAY, buffer_size(data),
                             call->graph, &mailbox);
    if (error)
        return error;
    struct letter letter;
    memset(&letter, 0, sizeof letter);
    letter.port = mailbox->port;
    letter.port.is_private = way == WAY_SELF;
    letter.way = way;
    letter.mailbox_id = mailbox->id;
    letter.serial = serial++;
    letter.stream = call->stream->cuda;
    letter.graph = call->graph;
    letter.address = mailbox->address;

    /* After a failure the flag's future is unknown, so the mailbox is never used again. */
    error = port_enqueue_pass(&call->scope, &letter.port, PORT_FILLING, data, call->stream->cuda);
    if (!error && way == WAY_RELAY) {
        error = relay_serve(mailbox, PORT_EMPTYING, call->comm->group->members[route->peer],
                            letter.serial, call->graph);
    } else if (!error && call->graph) { /* our own graph holds it, as well as the receiver's */
        mailbox->holders++;
        error = give_back(call, job.rank, mailbox->id);
    }
    return error ? error
                 : p2p_send(&(struct leg){buffer_of_bytes(&letter, sizeof letter), *route},
                            SEND_STANDARD);
}

int pairing_open(struct enqueuing *call, const struct letter *letter, int source, struct port *port)
{
    if (letter->port.repeats != (call->graph != NULL))
        return error_set(
            MPI_ERR_OTHER, "rank %d's send is %scaptured in a CUDA graph, but this receive is%s",
            source, letter->port.repeats ? "" : "not ", letter->port.repeats ? " not" : "");
    struct workspace *workspace = call->stream->workspace;
    int owner = call->comm->group->members[source];
    *port = letter->port;
    port->follows_filling = letter->way == WAY_SELF && letter->stream == call->stream->cuda &&
                            letter->graph == call->graph;
    if (letter->way != WAY_RELAY) {
        int error =
            letter->way == WAY_IPC ? mailbox_map(workspace, &letter->address, port) : MPI_SUCCESS;
        return error ? error : give_back(call, owner, letter->mailbox_id);
    }
    struct mailbox *mailbox;
    int error = mailbox_take(workspace, true, port->size, port->repeats, &mailbox);
    if (error)
        return error;
    *port = mailbox->port;
    return relay_serve(mailbox, PORT_FILLING, owner, letter->serial, call->graph);
}
