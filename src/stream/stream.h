/* MPIX_Stream objects, and the communicators whose operations are enqueued on them. */
#pragma once

#include "comm/comm.h"
#include "stream/mailbox.h"

struct stream {
    int64_t refs;
    cuda_stream cuda;
    struct workspace *workspace; /* NULL if it is not a CUDA stream */
    const struct mailbox *probe;
};

/* How data gets from this rank to one peer. */
enum way {
    WAY_NONE, /* one of the two has no CUDA stream */
    WAY_SELF,
    WAY_IPC,
    WAY_RELAY,
};

/* What makes a communicator a stream communicator. */
struct stream_binding {
    struct stream *stream; /* may be NULL */
    enum way ways[];
};

/* `cuda_handle` is NULL for a stream that only separates traffic. */
int stream_create(const cuda_stream *cuda_handle, struct stream **created);
void stream_release(struct stream *stream);

/* Collective, on a new intracommunicator. `stream` may be NULL. */
int stream_bind(struct comm *comm, struct stream *stream);
