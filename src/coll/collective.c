/* The choice of algorithm. It depends only on what all ranks agree on, so all choose alike. */
#include "coll/collective.h"

#include "base/lock.h"
#include "base/settings.h"
#include "coll/agreement.h"
#include "coll/algorithm.h"
#include "coll/roll_call.h"

/* Below these sizes, the number of rounds matters more than the bytes moved. */
#define SMALL_REDUCTION (64 * KIB)
#define SMALL_SCAN (1 * MIB) /* times the number of ranks */

/* Up to these sizes, an Alltoall's blocks are cheaper to copy into bundles than to send one by one.
 */
#define BUNDLED_ON_HOST 256
#define BUNDLED_BETWEEN_HOSTS (4 * KIB)
#define BUNDLED_BY_RANK (128 * KIB) /* all of one rank's blocks */
#define FEWEST_RANKS_BUNDLED_ON_HOST 8

static bool is_small_allgather(const struct collective *call)
{
    int64_t count = 0;
    for (int rank = 0; rank < call->comm->size; rank++)
        count += blocks_count(&call->receive, rank);
    return bruck_suits(call->comm->size, count * datatype_size(call->receive.buffer.type));
}

/* A user's operator gets the whole vector at once: see op_combine(). */
static bool is_small_reduction(const struct collective *call)
{
    return op_is_users(call->op) || buffer_size(&call->send.buffer) <= SMALL_REDUCTION;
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

/* Up to 4 ranks, a tree has no more rounds. With many cores, rank 0 would hold up the others. */
static bool ranks_take_turns(const struct comm *comm)
{
    return host.crowded && host.cores <= 8 && !job_spans_hosts() && comm->size > 4;
}

static void allreduce_in_turns(struct schedule *schedule, const struct collective *call)
{
    bool is_small = buffer_size(&call->send.buffer) <= SMALL_REDUCTION;
    (is_small ? star_allreduce : tree_allreduce)(schedule, call);
}

static void reduce_scatter_in_tiers(struct schedule *schedule, const struct collective *call)
{
    bool is_small = buffer_size(&call->send.buffer) <= NET_MAX_EAGER;
    (is_small ? tiered_reduce_scatter : sliced_reduce_scatter)(schedule, call);
}

static void alltoall_bundled_up_to(struct schedule *schedule, const struct collective *call,
                                   int64_t largest_block)
{
    int64_t size = call->receive.counts.values ? 0 : buffer_size(&call->receive.buffer);
    bool is_small = size > 0 && size <= largest_block && size * call->comm->size <= BUNDLED_BY_RANK;
    (is_small ? bundled_alltoall : exchange_directly)(schedule, call);
}

static void alltoall_in_tiers(struct schedule *schedule, const struct collective *call)
{
    alltoall_bundled_up_to(schedule, call, BUNDLED_BETWEEN_HOSTS);
}

static void alltoall_in_turns(struct schedule *schedule, const struct collective *call)
{
    alltoall_bundled_up_to(schedule, call,
                           call->comm->size >= FEWEST_RANKS_BUNDLED_ON_HOST ? BUNDLED_ON_HOST : 0);
}

static const struct choice {
    shared_algorithm *shared; /* for blocking calls, where there is a board */
    bool (*fits_board)(const struct collective *call);
    message_algorithm *usual;
    message_algorithm *small;
    bool (*is_small)(const struct collective *call);
    message_algorithm *inter;
    message_algorithm *tiered;
    message_algorithm *in_turns;
} choices[COLL_KINDS] = {
    [COLL_BARRIER] = {shared_barrier, .usual = bruck_barrier, .inter = inter_barrier,
                      tiered_barrier, star_barrier},
    [COLL_BCAST] = {shared_spread, .usual = tree_bcast, .inter = inter_bcast, tiered_bcast},
    [COLL_GATHER] = {shared_gather, .usual = exchange_directly, .inter = exchange_directly},
    [COLL_SCATTER] = {shared_deal, .usual = exchange_directly, .inter = exchange_directly},
    [COLL_ALLGATHER] = {shared_spread, .usual = exchange_directly, bruck_allgather,
                        is_small_allgather, exchange_directly, tiered_allgather},
    [COLL_ALLTOALL] = {shared_deal, .usual = exchange_directly, .inter = exchange_directly,
                       alltoall_in_tiers, alltoall_in_turns},
    [COLL_NEIGHBORS] = {.usual = exchange_with_neighbors},
    [COLL_REDUCE] = {shared_reduce, reduction_fits_board, tree_reduce, .inter = inter_reduce,
                     tiered_reduce},
    [COLL_ALLREDUCE] = {shared_reduce, reduction_fits_board, sliced_allreduce, doubling_allreduce,
                        is_small_reduction, inter_allreduce, tiered_allreduce, allreduce_in_turns},
    [COLL_REDUCE_SCATTER] = {shared_reduce, reduction_fits_board, sliced_reduce_scatter,
                             .inter = inter_reduce_scatter, reduce_scatter_in_tiers},
    [COLL_SCAN] = {shared_reduce, scan_fits_board, chain_scan, .small = doubling_scan,
                   is_small_reduction},
    [COLL_EXSCAN] = {shared_reduce, scan_fits_board, chain_scan, .small = doubling_scan,
                     is_small_reduction},
};

void collective_schedule_flat(struct schedule *schedule, const struct collective *call)
{
    const struct choice *choice = &choices[call->kind];
    (choice->small && choice->is_small(call) ? choice->small : choice->usual)(schedule, call);
}

void collective_schedule(struct schedule *schedule, const struct collective *call)
{
    const struct choice *choice = &choices[call->kind];
    if (comm_is_inter(call->comm))
        choice->inter(schedule, call);
    else if (choice->tiered && tiers_suit(call))
        choice->tiered(schedule, call);
    else if (choice->in_turns && ranks_take_turns(call->comm))
        choice->in_turns(schedule, call);
    else
        collective_schedule_flat(schedule, call);
}

struct request *collective_request(const struct collective *call)
{
    struct party party = party_on(call->comm, CHANNEL_COLLECTIVE);
    party.label = label_of(call);
    /* Check mode's agreement has to get through, to say how the calls differ. */
    if (!settings.check)
        party_take_label(&party, party.label);
    struct schedule *schedule = schedule_new(party);
    if (unlikely(settings.check)) {
        struct agreement *agreement = agreement_new(call);
        schedule_own(schedule, agreement, agreement_free);
        collective_schedule(schedule, &agreement->exchange);
        schedule_wait(schedule);
        schedule_call(schedule, agreement_check, agreement);
    }
    collective_schedule(schedule, call);
    return schedule_finish(schedule);
}

/* While it waits, another thread may free what it uses. A schedule holds those itself. */
static NEVER_INLINE int run_holding(shared_algorithm *algorithm, const struct collective *call)
{
    struct datatype *types[] = {call->send.buffer.type, call->receive.buffer.type};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i])
            datatype_retain(types[i]);
    struct op *op = call->op ? op_retain(call->op) : NULL;
    int error = algorithm(call);
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i])
            datatype_release(types[i]);
    if (op)
        op_release(op);
    return error;
}

/* `shown` is the call that the program made. */
static NEVER_INLINE int run_by_messages(const struct collective *call, struct call_label shown)
{
    struct party party = party_on(call->comm, CHANNEL_BLOCKING);
    party_take_label(&party, label_of(call));
    party.label = shown;
    struct schedule *schedule = schedule_new(party);
    collective_schedule(schedule, call);
    return schedule_run(schedule);
}

static NEVER_INLINE void agree(const struct collective *call)
{
    if (call->comm->board && call->comm != comm_runtime) {
        roll_call_take(call);
        return;
    }
    roll_call_settle();
    if (call->comm == comm_runtime)
        return;
    struct agreement *agreement = agreement_new(call);
    if (run_by_messages(&agreement->exchange, agreement->label) == MPI_SUCCESS)
        agreement_check(agreement);
    agreement_free(agreement);
}

int collective_run(const struct collective *call)
{
    if (unlikely(settings.check))
        agree(call);
    const struct choice *choice = &choices[call->kind];
    struct board *board = call->comm->board;
    struct call_label label = label_of(call);
    if (!board || !choice->shared || (choice->fits_board && !choice->fits_board(call)))
        return run_by_messages(call, label);
    board_begin_call(board, label);
    call->comm->blocking_collectives++;
    return lock_is_enabled() ? run_holding(choice->shared, call) : choice->shared(call);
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
                               .is_implied = true,
                               .send.buffer = buffer_of_bytes(mine, size),
                               .receive = {buffer_of_bytes(all, size), .consecutive = true}};
}

int collective_allgather_bytes(struct comm *comm, const void *mine, void *all, int64_t size)
{
    struct collective call = collective_describe_allgather(comm, mine, all, size);
    return collective_run(&call);
}

struct collective collective_describe_alltoall(struct comm *comm, const void *out, void *in,
                                               int64_t size)
{
    struct collective call = collective_describe_allgather(comm, out, in, size);
    call.kind = COLL_ALLTOALL;
    call.send.consecutive = true;
    return call;
}

int collective_alltoall_bytes(struct comm *comm, const void *out, void *in, int64_t size)
{
    struct collective call = collective_describe_alltoall(comm, out, in, size);
    return collective_run(&call);
}

int collective_bcast_bytes(struct comm *comm, void *data, int64_t size, int root)
{
    struct blocks blocks = {.buffer = buffer_of_bytes(data, size)};
    return collective_run(&(struct collective){.kind = COLL_BCAST,
                                               .root = root,
                                               .comm = comm,
                                               .is_implied = true,
                                               .send = blocks,
                                               .receive = blocks});
}

int collective_among(struct comm *comm, const int *ranks, int count, int tag, const void *mine,
                     void *all, int64_t size)
{
    struct party party = {comm, CHANNEL_SUBSET, tag, 0, count, ranks, {.kind = LABEL_IMPLIED}};
    while (ranks[party.rank] != comm->rank)
        party.rank++;
    struct schedule *schedule = schedule_new(party);
    struct collective call = collective_describe_allgather(comm, mine, all, size);
    (size ? bruck_allgather : bruck_barrier)(schedule, &call);
    return schedule_run(schedule);
}
