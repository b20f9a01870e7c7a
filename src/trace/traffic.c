#include "trace/traffic.h"

#include "base/clock.h"
#include "base/memory.h"
#include "trace/recorder.h"

static struct journal_traffic *traffic_with(const struct comm *comm, int peer)
{
    return &recorder.journal->traffic[comm->peers->members[peer]];
}

void traffic_send(const struct route *route, int64_t bytes)
{
    const struct journal_call *call = recorder_call();
    if (!call || route->peer == MPI_PROC_NULL)
        return;
    const struct comm *comm = route->comm;
    recorder.journal->sites[call->site].bytes += bytes;
    traffic_with(comm, route->peer)->messages++;
    traffic_with(comm, route->peer)->sent += bytes;
    if (recorder.has_timeline)
        recorder_add((struct journal_event){
            EVENT_SEND, .context = comm->peer_contexts[route->peer], .time = call->began,
            .message = {comm->peers->members[route->peer], (int)route->tag, .bytes = bytes}});
}

struct posting traffic_post(void)
{
    static int64_t count;
    const struct journal_call *call = recorder_call();
    return call ? (struct posting){call->site, ++count} : (struct posting){0};
}

void traffic_receive(struct posting posting, const struct comm *comm, const MPI_Status *status)
{
    if (!posting.order || !recorder_call() || status->MPI_SOURCE < 0)
        return;
    recorder.journal->sites[posting.site].bytes += status_size(status);
    if (recorder.has_timeline)
        recorder_add((struct journal_event){
            EVENT_RECEIVE, .context = comm->context, .time = clock_nanoseconds(),
            .message = {comm->peers->members[status->MPI_SOURCE], status->MPI_TAG,
                        status_size(status), posting.order}});
}

void traffic_await(const struct route *route, bool receives)
{
    struct journal_call *call = recorder_call();
    if (!call)
        return;
    call->awaits = receives ? AWAITS_RECEIVE : AWAITS_SEND;
    call->peer = route->peer < 0 ? route->peer : route->comm->peers->members[route->peer];
    call->tag = (int)route->tag;
}

void traffic_access(const struct comm *comm, int rank, int64_t put, int64_t got)
{
    const struct journal_call *call = recorder_call();
    if (!call || rank == MPI_PROC_NULL)
        return;
    recorder.journal->sites[call->site].bytes += put + got;
    traffic_with(comm, rank)->sent += put;
    traffic_with(comm, rank)->fetched += got;
}

static int64_t block_size(const struct blocks *blocks, int index)
{
    if (!blocks->buffer.type)
        return 0;
    struct buffer block = blocks_at(blocks, index);
    return buffer_size(&block);
}

static int64_t bytes_for(const struct collective *call, int peer)
{
    const struct comm *comm = call->comm;
    switch (call->kind) {
    case COLL_BCAST:
        return collective_is_root(call) ? block_size(&call->send, 0) : 0;
    case COLL_GATHER:
    case COLL_REDUCE:
        return peer == call->root ? block_size(&call->send, 0) : 0;
    case COLL_SCAN:
    case COLL_EXSCAN:
        return peer > comm->rank ? block_size(&call->send, 0) : 0;
    case COLL_REDUCE_SCATTER: /* a rank does not know the shares of a remote group */
        return comm_is_inter(comm)
                   ? block_size(&call->send, 0) / comm->peer_count
                   : blocks_count(&call->receive, peer) * datatype_size(call->send.buffer.type);
    default:
        return block_size(&call->send, peer);
    }
}

struct cargo *traffic_describe(const struct collective *call)
{
    const struct comm *comm = call->comm;
    struct cargo *cargo = memory_zeroed(1, sizeof *cargo + comm->peer_count * sizeof *cargo->bytes);
    cargo->comm = comm;
    cargo->kind = call->kind;
    int blocks = comm->peer_count;
    if (call->kind == COLL_NEIGHBORS) {
        const struct neighbors *targets = &comm->topology->destinations;
        blocks = targets->count;
        for (int i = 0; i < blocks; i++)
            if (targets->ranks[i] != MPI_PROC_NULL)
                cargo->bytes[targets->ranks[i]] += block_size(&call->send, i);
    } else {
        for (int peer = 0; peer < blocks; peer++)
            cargo->bytes[peer] = bytes_for(call, peer);
    }
    for (int i = 0; i < (call->send.consecutive ? blocks : 1); i++)
        cargo->given += block_size(&call->send, i);
    return cargo;
}

/* A later communicator may get the same, but only if it has the same members. */
static uint64_t series_of(const struct cargo *cargo)
{
    const struct comm *comm = cargo->comm;
    uint64_t series = cargo->kind;
    for (int peer = 0; peer < comm->peer_count; peer++) {
        uint64_t member = (uint64_t)comm->peers->members[peer] << 32 | comm->peer_contexts[peer];
        series = hash_bits((series ^ series >> 29) + member + 1, 63);
    }
    return series;
}

void traffic_collective(const struct cargo *cargo)
{
    const struct journal_call *call = recorder_call();
    if (!call)
        return;
    const struct comm *comm = cargo->comm;
    recorder.journal->sites[call->site].bytes += cargo->given;
    for (int peer = 0; peer < comm->peer_count; peer++)
        if (comm->peers->members[peer] != job.rank)
            traffic_with(comm, peer)->collective += cargo->bytes[peer];
    if (recorder.has_timeline)
        recorder_add((struct journal_event){EVENT_COLLECTIVE, .time = call->began,
                                            .series = series_of(cargo)});
}
