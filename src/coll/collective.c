/* The choice of algorithm. It depends only on what all ranks agree on, so all choose alike. */
#include "coll/collective.h"

#include "coll/algorithm.h"
#include "comm/board.h"

/* Below these sizes, the number of rounds matters more than the bytes moved. */
#define SMALL_ALLGATHER (64 * KIB)
#define SMALL_ALLREDUCE (64 * KIB)
#define SMALL_SCAN (1 * MIB) /* times the number of ranks */

static bool is_small_allgather(const struct collective *call)
{
    int64_t count = 0;
    for (int rank = 0; rank < call->comm->size; rank++)
        count += blocks_count(&call->receive, rank);
    return call->comm->size > 3 &&
           count * datatype_size(call->receive.buffer.type) <= SMALL_ALLGATHER;
}

/* A user's operator gets the whole vector at once: see op_combine(). */
static bool is_small_allreduce(const struct collective *call)
{
    return op_is_users(call->op) || buffer_size(&call->send.buffer) <= SMALL_ALLREDUCE;
}

static bool reduction_fits_board(const struct collective *call)
{
    return !op_is_users(call->op) || buffer_size(&call->send.buffer) <= outboxes.max_post;
}

static bool scan_fits_board(const struct collective *call)
{
    return reduction_fits_board(call) &&
           (call->comm->size <= 4 ||
            buffer_size(&call->send.buffer) <= SMALL_SCAN / call->comm->size);
}

static const struct choice {
    shared_algorithm *shared; /* for blocking calls, where there is a board */
    bool (*fits_board)(const struct collective *call);
    message_algorithm *usual;
    message_algorithm *small;
    bool (*is_small)(const struct collective *call);
    message_algorithm *inter;
} choices[COLL_KINDS] = {
    [COLL_BARRIER] = {shared_barrier, .usual = bruck_barrier, .inter = inter_barrier},
    [COLL_BCAST] = {shared_spread, .usual = tree_bcast, .inter = inter_bcast},
    [COLL_GATHER] = {shared_exchange, .usual = exchange_directly, .inter = exchange_directly},
    [COLL_SCATTER] = {shared_exchange, .usual = exchange_directly, .inter = exchange_directly},
    [COLL_ALLGATHER] = {shared_spread, .usual = exchange_directly, bruck_allgather,
                        is_small_allgather, exchange_directly},
    [COLL_ALLTOALL] = {shared_exchange, .usual = exchange_directly, .inter = exchange_directly},
    [COLL_NEIGHBORS] = {.usual = exchange_with_neighbors},
    [COLL_REDUCE] = {shared_reduce, reduction_fits_board, tree_reduce, .inter = inter_reduce},
    [COLL_ALLREDUCE] = {shared_reduce, reduction_fits_board, sliced_allreduce, doubling_allreduce,
                        is_small_allreduce, inter_allreduce},
    [COLL_REDUCE_SCATTER] = {shared_reduce, reduction_fits_board, sliced_reduce_scatter,
                             .inter = inter_reduce_scatter},
    [COLL_SCAN] = {shared_reduce, scan_fits_board, .usual = doubling_scan},
    [COLL_EXSCAN] = {shared_reduce, scan_fits_board, .usual = doubling_scan},
};

void collective_schedule(struct schedule *schedule, const struct collective *call)
{
    const struct choice *choice = &choices[call->kind];
    if (comm_is_inter(call->comm))
        choice->inter(schedule, call);
    else if (choice->small && choice->is_small(call))
        choice->small(schedule, call);
    else
        choice->usual(schedule, call);
}

static struct request *request_among(const struct collective *call, struct party party)
{
    struct schedule *schedule = schedule_new(party);
    collective_schedule(schedule, call);
    return schedule_finish(schedule);
}

struct request *collective_request(const struct collective *call)
{
    return request_among(call, party_of(call->comm));
}

int collective_run(const struct collective *call)
{
    const struct choice *choice = &choices[call->kind];
    struct party party = party_on(call->comm, CHANNEL_BLOCKING);
    if (!call->comm->board || !choice->shared || (choice->fits_board && !choice->fits_board(call)))
        return request_run(request_among(call, party), MPI_STATUS_IGNORE);
    return choice->shared(call, &party);
}

int collective_barrier(struct comm *comm)
{
    return collective_run(&(struct collective){.kind = COLL_BARRIER, .comm = comm});
}

struct collective collective_describe_allgather(struct comm *comm, const void *mine, void *all,
                                                int64_t size)
{
    return (struct collective){.kind = COLL_ALLGATHER,
                               .comm = comm,
                               .send.buffer = buffer_of_bytes(mine, size),
                               .receive = {buffer_of_bytes(all, size), .consecutive = true}};
}

int collective_allgather_bytes(struct comm *comm, const void *mine, void *all, int64_t size)
{
    struct collective call = collective_describe_allgather(comm, mine, all, size);
    return collective_run(&call);
}

int collective_alltoall_bytes(struct comm *comm, const void *out, void *in, int64_t size)
{
    struct collective call = collective_describe_allgather(comm, out, in, size);
    call.kind = COLL_ALLTOALL;
    call.send.consecutive = true;
    return collective_run(&call);
}

int collective_bcast_bytes(struct comm *comm, void *data, int64_t size, int root)
{
    struct blocks blocks = {.buffer = buffer_of_bytes(data, size)};
    return collective_run(&(struct collective){
        .kind = COLL_BCAST, .root = root, .comm = comm, .send = blocks, .receive = blocks});
}

int collective_among(struct comm *comm, const int *ranks, int count, int tag, const void *mine,
                     void *all, int64_t size)
{
    struct party party = {comm, CHANNEL_SUBSET, tag, 0, count, ranks};
    while (ranks[party.rank] != comm->rank)
        party.rank++;
    struct schedule *schedule = schedule_new(party);
    struct collective call = collective_describe_allgather(comm, mine, all, size);
    (size ? bruck_allgather : bruck_barrier)(schedule, &call);
    return request_run(schedule_finish(schedule), MPI_STATUS_IGNORE);
}
