/*
 * A port is one use of a mailbox: some memory, and a flag at which its two ends take turns.
 *
 *     the filling end:   wait for flag == ticket,      write the data,  set flag = ticket + 1
 *     the emptying end:  wait for flag == ticket + 1,  read the data,   set flag = ticket + 2
 *
 * The next use has the next ticket, so it can be enqueued before this one has run. A graph freezes
 * its values, so in one the emptying end sets the flag back to `ticket` instead.
 */
#pragma once

#include "cuda/context.h"
#include "datatype/buffer.h"

struct port {
    char *flag;
    char *data;
    int64_t size; /* of the message */
    uint32_t ticket;
    bool repeats;
    bool is_private;      /* both ends are in one context */
    bool follows_filling; /* for the emptying end: the stream's order already has that first */
};

enum port_end {
    PORT_FILLING,
    PORT_EMPTYING,
};

/* The flag's value when it is this end's turn, and when the end has finished. */
static inline uint32_t port_turn(const struct port *port, enum port_end end)
{
    return port->ticket + (end == PORT_EMPTYING);
}

static inline uint32_t port_after(const struct port *port, enum port_end end)
{
    return end == PORT_EMPTYING && port->repeats ? port->ticket : port_turn(port, end) + 1;
}

static inline int port_enqueue_wait(const struct port *port, enum port_end end, cuda_stream stream)
{
    return CUDA_CALL(cuStreamWaitValue32, stream, (uintptr_t)port->flag, port_turn(port, end),
                     CU_STREAM_WAIT_VALUE_EQ);
}

static inline int port_enqueue_finish(const struct port *port, enum port_end end,
                                      cuda_stream stream)
{
    return CUDA_CALL(cuStreamWriteValue32, stream, (uintptr_t)port->flag, port_after(port, end),
                     CU_STREAM_WRITE_VALUE_DEFAULT);
}

/* Enqueues one end's whole turn, with `buffer` as its side of the copy. */
int port_enqueue_pass(const struct cuda_scope *scope, const struct port *port, enum port_end end,
                      const struct buffer *buffer, cuda_stream stream);
