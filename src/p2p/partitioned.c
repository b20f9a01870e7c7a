#include "p2p/partitioned.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "progress/progress.h"

struct partitioned {
    struct request request;
    struct route route; /* of the data */
    struct net_op op;
    int partitions;
    /* Of a send */
    int unready;
    bool *ready;
    /* Of a receive */
    struct request *pairing;
    const int *data_tag; /* known once `pairing` is complete */
    struct task task;
};

static struct partitioned *partitioned_of(const struct request *request)
{
    return CONTAINER_OF(request, struct partitioned, request);
}

static struct partitioned *new_partitioned(const struct request_ops *ops, const struct leg *leg,
                                           int partitions)
{
    struct partitioned *made = memory_alloc(1, sizeof *made);
    *made = (struct partitioned){
        {ops, comm_retain(leg->route.comm), .peer = message_local_peer(&leg->route)},
        leg->route,
        .op.buffer = leg->buffer,
        .partitions = partitions};
    made->route.channel = CHANNEL_PARTITIONS;
    datatype_retain(leg->buffer.type);
    return made;
}

static bool is_complete(const struct request *request)
{
    return partitioned_of(request)->op.state != NET_PENDING;
}

static void destroy(struct request *request)
{
    struct partitioned *partitioned = partitioned_of(request);
    if (partitioned->pairing)
        request_abandon(partitioned->pairing);
    datatype_release(partitioned->op.buffer.type);
    comm_release(request->comm);
    free(partitioned->ready);
    free(partitioned);
}

static int start_send(struct request *request)
{
    struct partitioned *send = partitioned_of(request);
    memset(send->ready, false, send->partitions);
    send->unready = send->partitions;
    send->op.state = NET_PENDING;
    if (send->partitions == 0)
        message_send(&send->op, &send->route, false);
    return MPI_SUCCESS;
}

int partitioned_mark_ready(struct request *request, int partition)
{
    struct partitioned *send = partitioned_of(request);
    if (send->ready[partition])
        return error_set(MPI_ERR_ARG, "partition = %d is ready already", partition);
    send->ready[partition] = true;
    if (--send->unready == 0)
        message_send(&send->op, &send->route, false);
    return MPI_SUCCESS;
}

static const struct request_ops send_ops = {start_send, is_complete, request_empty_result, NULL,
                                            destroy};

struct request *partitioned_send_request(const struct leg *send, int partitions)
{
    static unsigned sends_made;
    struct partitioned *made = new_partitioned(&send_ops, send, partitions);
    made->ready = memory_alloc(partitions, sizeof(bool));
    int data_tag = (int)(sends_made++ & match_bits.tag_max);
    made->route.tag = data_tag;
    struct leg pairing = {buffer_of_bytes(&data_tag, sizeof data_tag), send->route};
    pairing.route.channel = CHANNEL_PAIRING;
    p2p_send(&pairing, SEND_STANDARD);
    return &made->request;
}

static bool receive_when_paired(struct task *task)
{
    struct partitioned *receive = CONTAINER_OF(task, struct partitioned, task);
    if (!request_is_complete(receive->pairing))
        return false;
    struct route route = receive->route;
    route.tag = *receive->data_tag;
    message_receive(&receive->op, &route);
    return true;
}

static int start_receive(struct request *request)
{
    struct partitioned *receive = partitioned_of(request);
    receive->op.state = NET_PENDING;
    if (!receive_when_paired(&receive->task))
        progress_add_task(&receive->task);
    return MPI_SUCCESS;
}

static int receive_result(struct request *request, MPI_Status *status)
{
    struct partitioned *receive = partitioned_of(request);
    const struct route *route = &receive->route;
    if (route->peer != MPI_PROC_NULL) /* show the user's tag, not the data's */
        receive->op.arrived.tag = match_compose(0, CHANNEL_USER, route->peer, route->tag);
    return message_result(&receive->op, status);
}

static const struct request_ops receive_ops = {start_receive, is_complete, receive_result, NULL,
                                               destroy};

struct request *partitioned_receive_request(const struct leg *receive, int partitions)
{
    struct partitioned *made = new_partitioned(&receive_ops, receive, partitions);
    struct route pairing = receive->route;
    pairing.channel = CHANNEL_PAIRING;
    made->task.advance = receive_when_paired;
    made->pairing = p2p_receive_int_request(&pairing, &made->data_tag);
    request_start(made->pairing);
    return &made->request;
}

int partitioned_count(const struct request *request, bool sends)
{
    return request->ops == (sends ? &send_ops : &receive_ops) ? partitioned_of(request)->partitions
                                                              : 0;
}
