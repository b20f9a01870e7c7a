/*
 * Every rank sends its vector to every rank, itself included, and combines the P mailboxes in
 * place, in the order of op_combine(). It is one round, which suits the few GPUs of a host.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "coll/schedule.h"
#include "datatype/device_combine.h"
#include "datatype/device_sweep.h"
#include "stream/enqueue.h"
#include "stream/pairing.h"

static int await_vector(struct enqueuing *call, const struct route *from, int64_t size,
                        struct port *port)
{
    struct letter letter = {0};
    int error = p2p_receive(&(struct leg){buffer_of_bytes(&letter, sizeof letter), *from},
                            MPI_STATUS_IGNORE);
    if (!error && letter.port.size != size)
        error = error_set(MPI_ERR_COUNT,
                          "this rank gives %" PRId64 " bytes, but rank %d gives %" PRId64, size,
                          from->peer, letter.port.size);
    if (!error)
        error = pairing_open(call, &letter, from->peer, port);
    return error ? error : port_enqueue_wait(port, PORT_EMPTYING, call->stream->cuda);
}

static int reduce_on_gpu(struct enqueuing *call, const struct collective *collective,
                         struct port *ports)
{
    const struct buffer *input = &collective->send.buffer;
    int64_t size = buffer_size(input);
    cuda_stream stream = call->stream->cuda;
    struct party party = party_of(call->comm);
    struct route route = {call->comm, party.channel, 0, party.tag};
    int error = MPI_SUCCESS;
    for (route.peer = 0; route.peer < party.size && !error; route.peer++)
        error = pairing_send(call, input, &route);
    for (route.peer = 0; route.peer < party.size && !error; route.peer++)
        error = await_vector(call, &route, size, &ports[route.peer]);

    for (int width = 1; width < party.size; width *= 2)
        for (int left = 0; left + width < party.size && !error; left += 2 * width)
            error = device_combine(collective->op, input->type, ports[left].data, ports[left].data,
                                   ports[left + width].data, size, stream);
    if (!error)
        error =
            device_sweep(&collective->receive.buffer, 0, size, ports->data, SWEEP_UNPACK, stream);
    for (int peer = 0; peer < party.size && !error; peer++)
        error = port_enqueue_finish(&ports[peer], PORT_EMPTYING, stream);
    return error;
}

/* For the operators that the GPU lacks. It keeps stream order, but holds the host. */
static int reduce_on_host(const struct enqueuing *call, const struct collective *collective)
{
    if (call->graph)
        return error_set(MPI_ERR_OP,
                         "a graph cannot hold %s on %s, since the GPU lacks that operator",
                         collective->op->name, datatype_label(collective->send.buffer.type));
    int error = enqueuing_synchronize(call);
    return error ? error : collective_run(collective);
}

int enqueue_allreduce(const struct collective *collective)
{
    struct enqueuing call;
    int error = enqueuing_begin(&call, collective->comm);
    if (error)
        return error;
    if (device_can_combine(collective->op, collective->send.buffer.type)) {
        struct port *ports = memory_alloc(collective->comm->size, sizeof *ports);
        error = reduce_on_gpu(&call, collective, ports);
        free(ports);
    } else {
        error = reduce_on_host(&call, collective);
    }
    return enqueuing_end(&call, error, false);
}
