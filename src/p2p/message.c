#include "p2p/message.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "progress/wait.h"

bool message_claim_receive(struct route route)
{
    return route.peer != MPI_PROC_NULL &&
           net_claim_receive(route.comm->peers->members[route.peer], message_tag_to_send(&route),
                             match_bits.source_mask);
}

int message_truncated(struct net_envelope message, const struct buffer *buffer)
{
    return error_set(MPI_ERR_TRUNCATE,
                     "the message from rank %d with tag %d has %" PRId64 " bytes, but the buffer "
                     "holds %" PRId64 " (count = %" PRId64 " of %s)",
                     match_source(message.tag), (int)match_tag(message.tag), message.size,
                     buffer_size(buffer), buffer->count, datatype_label(buffer->type));
}

int message_abnormal_result(const struct net_op *op, MPI_Status *status)
{
    if (op->state == NET_CANCELLED) {
        status_fill_empty(status);
        if (status)
            status_set_cancelled(status, true);
        return MPI_SUCCESS;
    }
    message_fill_status((struct net_envelope){op->arrived.tag, buffer_size(&op->buffer)}, status);
    return message_truncated(op->arrived, &op->buffer);
}

static struct net_message *find(const struct route *route, bool block, bool take,
                                struct net_envelope *found)
{
    struct pattern pattern = message_pattern(route);
    struct pending_leg leg = {LEG_RECEIVE, *route, 0};
    struct wait wait = {.peer = message_local_peer(route),
                        .subject = {SUBJECT_LEG, .object = &leg}};
    for (bool polled = false;; polled = true) {
        struct net_message *message = net_probe(pattern.tag, pattern.mask, take, found);
        if (message || (polled && !block))
            return message;
        if (block)
            wait_step(&wait);
        else
            wait_poll();
    }
}

bool message_probe(const struct route *route, bool block, MPI_Message *taken, MPI_Status *status)
{
    struct net_envelope found = MESSAGE_FROM_NOBODY;
    if (route->peer != MPI_PROC_NULL) {
        struct net_message *message = find(route, block, taken, &found);
        if (!message)
            return false;
        found.size = message_probed_size(found);
        if (taken) {
            struct matched matched = {comm_retain(route->comm), message, route->channel};
            *taken = handle_open(HANDLE_MESSAGE, memory_copy(&matched, 1, sizeof matched));
        }
    } else if (taken) {
        *taken = MPI_MESSAGE_NO_PROC;
    }
    message_fill_status(found, status);
    return true;
}

struct matched message_claim(MPI_Message handle)
{
    if (handle == MPI_MESSAGE_NO_PROC)
        return (struct matched){comm_retain(comm_self), NULL, CHANNEL_USER};
    struct matched *stored = handle_object(handle);
    struct matched matched = *stored;
    handle_close(handle);
    free(stored);
    return matched;
}
