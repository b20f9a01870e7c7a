/*
 * An enqueued send and its receive are paired once, on the host: the sender's letter, a message
 * that UCX matches, gives the true length and names a mailbox. From then on the two streams take
 * turns at its port, and a replayed graph needs no CPU. Direct launch and capture are this same
 * path.
 */
#pragma once

#include "p2p/message.h"
#include "stream/stream.h"

struct letter {
    struct port port; /* its address is the sender's */
    enum way way;
    int mailbox_id;
    uint32_t serial;
    cuda_stream stream; /* these two are of use to the sender itself alone */
    cuda_graph graph;
    struct mailbox_address address;
};

/* One enqueuing call, during which the stream's context is current. */
struct enqueuing {
    struct comm *comm;
    struct stream *stream;
    cuda_graph graph; /* NULL unless the stream is being captured */
    struct cuda_scope scope;
    struct deferred *receipts; /* to be sent once it has enqueued its part */
};

int enqueuing_begin(struct enqueuing *call, struct comm *comm);

/* Returns `error`, or else its own. With `synchronize`, it waits for the stream. */
int enqueuing_end(struct enqueuing *call, int error, bool synchronize);

/* Waits for the stream. It makes progress meanwhile, since that may be what a peer awaits. */
int enqueuing_synchronize(const struct enqueuing *call);

/* Whether a stream can move this buffer. */
int pairing_check_buffer(const struct buffer *buffer);

/* Enqueues the filling of a mailbox, and sends the letter. The stream does not wait for the peer.
 */
int pairing_send(struct enqueuing *call, const struct buffer *data, const struct route *route);

/* Finds the port of a letter from `source`. The caller must then enqueue its emptying end. */
int pairing_open(struct enqueuing *call, const struct letter *letter, int source,
                 struct port *port);
