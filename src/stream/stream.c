#include "stream/stream.h"

#include <stdlib.h>

#include "base/memory.h"
#include "boot/job.h"
#include "coll/collective.h"
#include "datatype/device_sweep.h"
#include "stream/relay.h"

/* Whatever may wait for the whole device happens now, before any stream waits for a peer. */
static int prepare(struct stream *stream)
{
    struct cuda_scope scope;
    int error = cuda_start();
    if (!error)
        error = cuda_enter_stream(stream->cuda, &scope);
    if (error)
        return error;
    error = device_prepare(stream->cuda);
    if (!error)
        error = workspace_get(&scope, &stream->workspace);
    if (!error)
        error = mailbox_probe(stream->workspace, &stream->probe);
    cuda_leave(&scope);
    return error;
}

int stream_create(const cuda_stream *cuda_handle, struct stream **created)
{
    struct stream stream = {.refs = 1, .cuda = cuda_handle ? *cuda_handle : NULL};
    int error = cuda_handle ? prepare(&stream) : MPI_SUCCESS;
    if (!error)
        *created = memory_copy(&stream, 1, sizeof stream);
    return error;
}

void stream_release(struct stream *stream)
{
    if (stream && --stream->refs == 0)
        free(stream);
}

static void unbind(struct stream_binding *binding)
{
    stream_release(binding->stream);
    free(binding);
}

struct offer {
    bool has_cuda;
    struct mailbox_address probe;
};

/* Only trying tells: IPC depends on the GPUs, the driver, containers and the operating system. */
static bool can_map(struct workspace *workspace, const struct offer *offer, int job_rank)
{
    struct cuda_scope scope;
    if (job_local_rank_of(job_rank) < 0 || cuda_enter(workspace->context, &scope))
        return false;
    bool mapped = mailbox_map(workspace, &offer->probe, &(struct port){0}) == MPI_SUCCESS;
    cuda_leave(&scope);
    return mapped;
}

/* Fills `inbound` with the way from each peer to this rank. */
static int find_ways(struct comm *comm, const struct stream *stream, enum way *inbound)
{
    const struct mailbox *probe = stream ? stream->probe : NULL;
    struct offer mine;
    memset(&mine, 0, sizeof mine);
    if (probe) {
        mine.has_cuda = true;
        mine.probe = probe->address;
    }
    struct offer *offers = memory_alloc(comm->size, sizeof *offers);
    int error = collective_allgather_bytes(comm, &mine, offers, sizeof mine);
    for (int peer = 0; peer < comm->size && probe && !error; peer++) {
        if (peer == comm->rank)
            inbound[peer] = WAY_SELF;
        else if (offers[peer].has_cuda)
            inbound[peer] = can_map(stream->workspace, &offers[peer], comm->group->members[peer])
                                ? WAY_IPC
                                : WAY_RELAY;
    }
    free(offers);
    return error;
}

static int introduce_relays(struct comm *comm, bool needs_relay)
{
    size_t size = 0;
    const void *address = needs_relay ? relay_start(&size) : NULL;
    size_t *sizes = memory_alloc(comm->size, sizeof *sizes);
    int error = collective_allgather_bytes(comm, &size, sizes, sizeof size);
    for (int peer = 0; peer < comm->size && !error; peer++) {
        if (sizes[peer] == 0)
            continue;
        void *theirs =
            peer == comm->rank ? memory_copy(address, size, 1) : memory_alloc(sizes[peer], 1);
        error = collective_bcast_bytes(comm, theirs, (int64_t)sizes[peer], peer);
        if (needs_relay && !error)
            relay_introduce(comm->group->members[peer], theirs, sizes[peer]);
        free(theirs);
    }
    free(sizes);
    return error;
}

int stream_bind(struct comm *comm, struct stream *stream)
{
    struct stream_binding *binding =
        memory_zeroed(1, sizeof *binding + comm->size * sizeof(enum way));
    binding->stream = stream;
    if (stream)
        stream->refs++;
    comm->binding = binding;
    comm->unbind = unbind;

    enum way *inbound = memory_zeroed(comm->size, sizeof *inbound);
    int error = find_ways(comm, stream, inbound);
    if (!error)
        error = collective_alltoall_bytes(comm, inbound, binding->ways, sizeof *inbound);
    bool needs_relay = false;
    for (int peer = 0; peer < comm->size; peer++)
        needs_relay |= inbound[peer] == WAY_RELAY || binding->ways[peer] == WAY_RELAY;
    free(inbound);
    return error ? error : introduce_relays(comm, needs_relay);
}
