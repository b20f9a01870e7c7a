#include "coll/choice.h"

/* Below these sizes, the number of rounds matters more than the bytes moved. */
constexpr int64_t SMALL_REDUCTION = 64 * KIB;
constexpr int64_t SMALL_SCAN = 1 * MIB; /* times the number of ranks */

/* Limits on an Alltoall whose blocks are cheaper to copy into bundles than to send one by one. */
constexpr int64_t MOST_BUNDLED_ON_HOST = 256;
constexpr int64_t MOST_BUNDLED_BETWEEN_HOSTS = 4 * KIB;
constexpr int64_t MOST_BUNDLED_BY_RANK = 128 * KIB; /* all of one rank's blocks */
constexpr int FEWEST_RANKS_BUNDLED_ON_HOST = 8;

constexpr int MOST_RANKS_CHAINED = 32;

static bool is_small_allgather(const struct collective *call)
{
    int64_t count = 0;
    for (int rank = 0; rank < call->comm->size; rank++)
        count += blocks_count(&call->receive, rank);
    return bruck_suits(call->comm->size, count * datatype_size(call->receive.buffer.type));
}

static bool is_eager_vector(const struct collective *call)
{
    return buffer_size(&call->send.buffer) <= NET_MAX_EAGER;
}

static bool is_small_vector(const struct collective *call)
{
    return buffer_size(&call->send.buffer) <= SMALL_REDUCTION;
}

/* A user's operator gets the whole vector at once: see op_combine(). */
static bool stays_whole(const struct collective *call)
{
    return op_is_users(call->op) || is_small_vector(call);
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

/* A chain crosses the network once a host, but has a step for every rank. */
static bool is_short_chain(const struct collective *call)
{
    return call->comm->size <= MOST_RANKS_CHAINED && !op_is_users(call->op);
}

/* Up to 3 ranks, a chain has no more rounds, and fewer copies. */
static bool suits_doubling_scan(const struct collective *call)
{
    return op_is_users(call->op) || (call->comm->size > 3 && is_small_vector(call));
}

static bool has_blocks_up_to(const struct collective *call, int64_t largest)
{
    int64_t size = call->receive.counts.values ? 0 : buffer_size(&call->receive.buffer);
    return size > 0 && size <= largest && size * call->comm->size <= MOST_BUNDLED_BY_RANK;
}

static bool has_small_blocks(const struct collective *call)
{
    return has_blocks_up_to(call, MOST_BUNDLED_BETWEEN_HOSTS);
}

static bool has_many_tiny_blocks(const struct collective *call)
{
    return call->comm->size >= FEWEST_RANKS_BUNDLED_ON_HOST &&
           has_blocks_up_to(call, MOST_BUNDLED_ON_HOST);
}

// clang-format off
const struct choice collective_choices[COLL_KINDS] = {
    [COLL_BARRIER] = {shared_barrier, .rules = {
        {IN_TWO_GROUPS, inter_barrier},
        {IN_TIERS,      tiered_barrier},
        {IN_TURNS,      star_barrier},
        {ANYHOW,        bruck_barrier}}},
    [COLL_BCAST] = {shared_spread, .rules = {
        {IN_TWO_GROUPS, inter_bcast},
        {IN_TIERS,      tiered_bcast},
        {ANYHOW,        tree_bcast}}},
    [COLL_GATHER] = {shared_gather, .rules = {
        {IN_TIERS,      courier_gather},
        {ANYHOW,        exchange_directly}}},
    [COLL_SCATTER] = {shared_deal, .rules = {
        {IN_TIERS,      courier_scatter},
        {ANYHOW,        exchange_directly}}},
    [COLL_ALLGATHER] = {shared_spread, .rules = {
        {IN_TWO_GROUPS, exchange_directly},
        {IN_TIERS,      tiered_allgather},
        {ANYHOW,        bruck_allgather,        is_small_allgather},
        {ANYHOW,        exchange_directly}}},
    [COLL_ALLTOALL] = {shared_deal, .rules = {
        {IN_TIERS,      bundled_alltoall,       has_small_blocks},
        {IN_TURNS,      bundled_alltoall,       has_many_tiny_blocks},
        {ANYHOW,        exchange_directly}}},
    [COLL_NEIGHBORS] = {.rules = {
        {ANYHOW,        exchange_with_neighbors}}},
    [COLL_REDUCE] = {shared_reduce, reduction_fits_board, {
        {IN_TWO_GROUPS, inter_reduce},
        {IN_TIERS,      tiered_reduce},
        {ANYHOW,        tree_reduce}}},
    [COLL_ALLREDUCE] = {shared_reduce, reduction_fits_board, {
        {IN_TWO_GROUPS, inter_allreduce},
        {IN_TIERS,      tiered_allreduce},
        {IN_TURNS,      star_allreduce,         is_small_vector},
        {IN_TURNS,      tree_allreduce},
        {ANYHOW,        doubling_allreduce,     stays_whole},
        {ANYHOW,        sliced_allreduce}}},
    [COLL_REDUCE_SCATTER] = {shared_reduce, reduction_fits_board, {
        {IN_TWO_GROUPS, inter_reduce_scatter},
        {IN_TIERS,      tiered_reduce_scatter,  is_eager_vector},
        {ANYHOW,        sliced_reduce_scatter}}},
    [COLL_SCAN] = {shared_reduce, scan_fits_board, {
        {IN_TIERS,      chain_scan,             is_short_chain},
        {ANYHOW,        doubling_scan,          suits_doubling_scan},
        {ANYHOW,        chain_scan}}},
    [COLL_EXSCAN] = {shared_reduce, scan_fits_board, {
        {IN_TIERS,      chain_scan,             is_short_chain},
        {ANYHOW,        doubling_scan,          suits_doubling_scan},
        {ANYHOW,        chain_scan}}},
};
// clang-format on

static enum placement placement_of(const struct collective *call)
{
    if (comm_is_inter(call->comm))
        return IN_TWO_GROUPS;
    if (job_spans_hosts())
        return tiers_suit(call) ? IN_TIERS : ANYHOW;
    /* Up to 4 ranks, a tree has no more rounds. With many cores, rank 0 would hold up the rest. */
    return host.crowded && host.cores <= 8 && call->comm->size > 4 ? IN_TURNS : ANYHOW;
}

static message_algorithm *choose(const struct collective *call, enum placement placement)
{
    const struct rule *rule = collective_choices[call->kind].rules;
    while ((rule->placement != ANYHOW && rule->placement != placement) ||
           (rule->suits && !rule->suits(call)))
        rule++;
    return rule->algorithm;
}

void collective_schedule(struct schedule *schedule, const struct collective *call)
{
    choose(call, placement_of(call))(schedule, call);
}

void collective_schedule_flat(struct schedule *schedule, const struct collective *call)
{
    choose(call, ANYHOW)(schedule, call);
}
