/*
 * Collective access. Where the ranks' pieces are small and interleaved, it takes two phases: the
 * file is cut into windows that are dealt out to some of the ranks, the aggregators, and in each
 * round every aggregator moves one window for all. Otherwise each rank moves its own data.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "io/aggregator.h"
#include "io/operation.h"

#define NOTHING_LEFT INT64_MAX

/* What each rank first tells all. Only the hints of rank 0 count. */
struct intent {
    struct range bounds;
    int64_t window, aggregators;
    int32_t is_fragmented, must_go_alone;
};

/* What each rank tells each other in a round. */
struct notice {
    int64_t combs, size; /* of the bundle, for an aggregator */
    int64_t next_offset; /* of the sender's after this round, so that empty rounds are skipped */
};

struct exchange {
    struct operation operation;
    struct intent intent, *intents;
    int64_t window_size;
    int aggregators;
    int64_t next_offset;          /* the lowest that any rank still has */
    int64_t round_size;           /* of this rank's data */
    struct notice *told, *heard;  /* by rank */
    struct bundle *mine, *served; /* by the aggregator's rank, and by the owner's */
    char *served_data;
    size_t served_capacity;
    struct aggregator aggregator;
};

static operation_stage plan_round;

static struct exchange *exchange_of(struct operation *operation)
{
    return CONTAINER_OF(operation, struct exchange, operation);
}

static void finish(struct exchange *exchange)
{
    for (int rank = 0; rank < exchange->operation.party.size; rank++) {
        free(exchange->mine[rank].combs.items);
        free(exchange->served[rank].combs.items);
    }
    free(exchange->told);
    free(exchange->mine);
    free(exchange->served_data);
    aggregator_release(&exchange->aggregator);
    exchange->operation.next = operation_conclude;
}

static void end_round(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    payload_advance(&operation->access.payload, exchange->round_size);
    exchange->next_offset = NOTHING_LEFT;
    for (int rank = 0; rank < operation->party.size; rank++)
        exchange->next_offset = MIN(exchange->next_offset, exchange->heard[rank].next_offset);
    if (exchange->next_offset == NOTHING_LEFT)
        finish(exchange);
    else
        operation->next = plan_round;
}

static struct buffer data_of(const struct bundle *bundle)
{
    return buffer_of_bytes(bundle->data, bundle->size);
}

static struct buffer combs_of(const struct bundle *bundle)
{
    return buffer_of_bytes(bundle->combs.items,
                           (int64_t)(bundle->combs.count * sizeof(struct comb)));
}

/* Moves one part of every bundle between the ranks. */
static void schedule_bundles(struct schedule *schedule, const struct bundle *from,
                             const struct bundle *to,
                             struct buffer (*part_of)(const struct bundle *bundle))
{
    const struct party *party = schedule_party(schedule);
    for (int step = 1; step < party->size; step++) {
        int peer = (party->rank + step) % party->size;
        if (to[peer].size)
            schedule_receive(schedule, part_of(&to[peer]), peer);
        if (from[peer].size)
            schedule_send(schedule, part_of(&from[peer]), peer);
    }
}

static void serve_window(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    const struct disk *disk = &operation->access.file->disk;
    bool writes = operation->access.payload.writes;
    verdict_note(&operation->verdict,
                 (writes ? aggregator_write : aggregator_read)(
                     &exchange->aggregator, disk, exchange->served, operation->party.size));
    struct schedule *schedule = schedule_new(operation->party);
    if (!writes)
        schedule_bundles(schedule, exchange->served, exchange->mine, data_of);
    operation_await(operation, schedule, end_round);
}

/* This rank's bundle for itself keeps its data where it is. */
static void make_room_to_serve(struct exchange *exchange)
{
    const struct party *party = &exchange->operation.party;
    int64_t total = 1; /* so that there is memory to point into */
    for (int rank = 0; rank < party->size; rank++)
        total += rank == party->rank ? 0 : exchange->heard[rank].size;
    char *data = exchange->served_data =
        memory_grow(exchange->served_data, &exchange->served_capacity, total, 1);
    for (int rank = 0; rank < party->size; rank++) {
        struct bundle *bundle = &exchange->served[rank];
        struct combs *combs = &bundle->combs;
        combs->count = exchange->heard[rank].combs;
        if (combs->count)
            combs->items =
                memory_grow(combs->items, &combs->capacity, combs->count, sizeof *combs->items);
        bundle->size = exchange->heard[rank].size;
        bundle->data = rank == party->rank ? exchange->mine[rank].data : data;
        data += rank == party->rank ? 0 : bundle->size;
    }
}

static void send_bundles(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    int self = operation->party.rank;
    make_room_to_serve(exchange);
    struct schedule *schedule = schedule_new(operation->party);
    schedule_bundles(schedule, exchange->mine, exchange->served, combs_of);
    if (operation->access.payload.writes)
        schedule_bundles(schedule, exchange->mine, exchange->served, data_of);
    schedule_copy(schedule, combs_of(&exchange->served[self]), combs_of(&exchange->mine[self]));
    operation_await(operation, schedule, serve_window);
}

/* Takes this rank's next positions, and makes a bundle of those in each aggregator's window. */
static void wrap_bundles(struct exchange *exchange)
{
    struct file_access *access = &exchange->operation.access;
    const struct view *view = &access->file->view;
    struct range *left = &access->positions;
    int64_t stripe = exchange->window_size * exchange->aggregators;
    int64_t offset = exchange->next_offset - exchange->next_offset % stripe;
    exchange->round_size = view_search(view, *left, offset + stripe) - left->first;
    char *data = payload_next(&access->payload, exchange->round_size);
    for (int64_t i = 0; i < exchange->aggregators; i++) {
        int64_t rank = i * exchange->operation.party.size / exchange->aggregators;
        struct bundle *bundle = &exchange->mine[rank];
        offset += exchange->window_size;
        struct range positions = {left->first, view_search(view, *left, offset)};
        view_collect(view, positions, &bundle->combs);
        bundle->size = range_size(positions);
        bundle->data = data;
        if (bundle->size)
            data += bundle->size;
        left->first = positions.end;
    }
}

static void plan_round(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    const struct file_access *access = &operation->access;
    wrap_bundles(exchange);
    int64_t next_offset = range_size(access->positions)
                              ? view_offset_of(&access->file->view, access->positions.first)
                              : NOTHING_LEFT;
    for (int rank = 0; rank < operation->party.size; rank++) {
        const struct bundle *bundle = &exchange->mine[rank];
        exchange->told[rank] =
            (struct notice){(int64_t)bundle->combs.count, bundle->size, next_offset};
    }
    struct collective notices = collective_describe_alltoall(
        operation->party.comm, exchange->told, exchange->heard, sizeof(struct notice));
    operation_await_collective(operation, notices, send_bundles);
}

static void stop_at_end_of_file(struct operation *operation)
{
    struct file_access *access = &operation->access;
    int64_t size = 0;
    verdict_note(&operation->verdict, disk_size(&access->file->disk, &size));
    access->positions.end = view_search(&access->file->view, access->positions, size);
}

static void begin_rounds(struct exchange *exchange, int64_t first_offset)
{
    int ranks = exchange->operation.party.size;
    exchange->window_size = exchange->intents[0].window;
    exchange->aggregators = (int)exchange->intents[0].aggregators;
    exchange->next_offset = first_offset;
    exchange->told = memory_zeroed(2 * (size_t)ranks, sizeof *exchange->told);
    exchange->heard = exchange->told + ranks;
    exchange->mine = memory_zeroed(2 * (size_t)ranks, sizeof *exchange->mine);
    exchange->served = exchange->mine + ranks;
    if (!exchange->operation.access.payload.writes)
        stop_at_end_of_file(&exchange->operation);
    exchange->operation.next = plan_round;
}

/* Also finds the offsets of all ranks together. */
static bool is_worth_aggregating(const struct intent *intents, int count, struct range *whole)
{
    __int128 spans = 0;
    bool any_fragmented = false;
    for (const struct intent *intent = intents; intent < intents + count; intent++) {
        if (intent->must_go_alone)
            return false;
        *whole = range_join(*whole, intent->bounds);
        spans += range_size(intent->bounds);
        any_fragmented |= intent->is_fragmented;
    }
    return any_fragmented && spans > range_size(*whole);
}

static void go_alone(struct operation *operation)
{
    operation_run_alone(operation);
    operation->next = operation_conclude;
}

static void choose_way(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    struct range whole = {0};
    if (is_worth_aggregating(exchange->intents, operation->party.size, &whole)) {
        begin_rounds(exchange, whole.first);
    } else {
        operation->next = go_alone;
    }
    free(exchange->intents);
}

static void share_intents(struct operation *operation)
{
    struct exchange *exchange = exchange_of(operation);
    const struct file *file = operation->access.file;
    const struct view *view = &file->view;
    struct range positions = operation->access.positions;
    struct range bounds = view_bounds(view, positions);
    exchange->intent = (struct intent){
        .bounds = bounds,
        .window = file->hints.window,
        .aggregators = file->hints.aggregators,
        .is_fragmented = range_size(bounds) > range_size(positions) && view_is_fragmented(view),
        .must_go_alone = operation->verdict.error.class || file->is_atomic ||
                         !file->hints.aggregates || !file->disk.is_regular ||
                         !view_is_ordered(view, positions),
    };
    exchange->intents = memory_zeroed(operation->party.size, sizeof *exchange->intents);
    operation_await_collective(operation,
                               collective_describe_allgather(file->comm, &exchange->intent,
                                                             exchange->intents,
                                                             sizeof exchange->intent),
                               choose_way);
}

struct request *access_collective_request(const struct file_access *access, int error, bool blocks)
{
    operation_stage *first = access->file->any_view_is_fragmented ? share_intents : go_alone;
    struct operation *operation = operation_new(sizeof(struct exchange), access, first);
    operation->party = party_of(access->file->comm);
    operation->blocks = blocks;
    verdict_note(&operation->verdict, error);
    return &operation->request;
}
