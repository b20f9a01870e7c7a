/*
 * Gather and Scatter across hosts. The small blocks of a host cross the network as one bundle, by
 * way of its lowest rank, the courier. Large ones go directly. A host is as in tiered.c.
 *
 * In the v forms, and in sloppy programs, only a block's sender knows its size. So a bundle has an
 * entry for every rank: a head, and then that many bytes of data unless the block goes directly.
 */
#include "coll/algorithm.h"
#include "comm/spread.h"

typedef int32_t entry_head;
constexpr entry_head GOES_DIRECTLY = -1;
constexpr int64_t MOST_ENCLOSED = 16 * KIB; /* past this, the copies cost more than a message */
constexpr int64_t ENTRY_ROOM = sizeof(entry_head) + MOST_ENCLOSED;

/* A bundle that is yet to arrive. */
struct manifest {
    struct buffer bundle;
    int count;
    struct item {
        struct buffer entry;
        struct buffer block; /* zeroed if it goes directly */
    } items[];
};

static entry_head head_for(struct buffer block)
{
    int64_t size = buffer_size(&block);
    return size <= MOST_ENCLOSED ? (entry_head)size : GOES_DIRECTLY;
}

static int64_t entry_size(entry_head head)
{
    return (int64_t)sizeof head + MAX(head, 0);
}

static struct item item_at(const char *entry)
{
    entry_head head;
    memcpy(&head, entry, sizeof head);
    struct buffer block = buffer_of_bytes(entry + sizeof head, head);
    return (struct item){buffer_of_bytes(entry, entry_size(head)),
                         head == GOES_DIRECTLY ? (struct buffer){} : block};
}

static struct buffer make_bundle(struct schedule *schedule, const struct blocks *blocks,
                                 struct span ranks)
{
    int64_t size = 0;
    for (int rank = ranks.first; rank < ranks.end; rank++)
        size += entry_size(head_for(blocks_at(blocks, rank)));
    struct buffer bundle = schedule_scratch(schedule, size);
    char *entry = bundle.base;
    for (int rank = ranks.first; rank < ranks.end; rank++) {
        entry_head head = head_for(blocks_at(blocks, rank));
        memcpy(entry, &head, sizeof head);
        if (head != GOES_DIRECTLY)
            schedule_copy(schedule, item_at(entry).block, blocks_at(blocks, rank));
        entry += entry_size(head);
    }
    return bundle;
}

static struct manifest *make_manifest(struct schedule *schedule, int count)
{
    int64_t size = (int64_t)(sizeof(struct manifest) + count * sizeof(struct item));
    struct manifest *manifest = schedule_scratch(schedule, size + count * ENTRY_ROOM).base;
    manifest->bundle = buffer_of_bytes((char *)manifest + size, count * ENTRY_ROOM);
    manifest->count = count;
    return manifest;
}

static int list_items(void *argument)
{
    struct manifest *manifest = argument;
    const char *entry = manifest->bundle.base;
    for (int i = 0; i < manifest->count; entry += manifest->items[i++].entry.count)
        manifest->items[i] = item_at(entry);
    return MPI_SUCCESS;
}

/* Makes a bundle of entries that have arrived ENTRY_ROOM apart. */
static int close_gaps(void *argument)
{
    struct manifest *manifest = argument;
    char *start = manifest->bundle.base;
    int64_t size = 0;
    for (int i = 0; i < manifest->count; i++) {
        struct buffer entry = item_at(start + i * ENTRY_ROOM).entry;
        memmove(start + size, entry.base, entry.count);
        size += entry.count;
    }
    manifest->bundle.count = size;
    return MPI_SUCCESS;
}

static struct span ranks_of(const struct collective *call, int run)
{
    const int *starts = call->comm->spread->starts;
    return (struct span){starts[run], starts[run + 1]};
}

static bool needs_courier(const struct collective *call, struct span ranks)
{
    return span_size(ranks) > 1 && !span_holds(ranks, call->root);
}

static void gather_at_root(struct schedule *schedule, const struct collective *call)
{
    int runs = call->comm->spread->run_count;
    struct manifest **manifests = schedule_scratch(schedule, runs * (int64_t)sizeof(void *)).base;
    for (int run = 0; run < runs; run++) {
        struct span ranks = ranks_of(call, run);
        if (!needs_courier(call, ranks))
            continue;
        manifests[run] = make_manifest(schedule, span_size(ranks));
        schedule_receive_up_to(schedule, manifests[run]->bundle, ranks.first);
    }
    schedule_wait(schedule);
    for (int run = 0; run < runs; run++) {
        struct span ranks = ranks_of(call, run);
        if (!needs_courier(call, ranks)) {
            exchange_within(schedule, call, ranks);
            continue;
        }
        schedule_call(schedule, list_items, manifests[run]);
        for (int rank = ranks.first; rank < ranks.end; rank++)
            schedule_receive_unless(schedule, blocks_at(&call->receive, rank), rank,
                                    &manifests[run]->items[rank - ranks.first].block);
    }
}

static void collect_entries(struct schedule *schedule, const struct collective *call,
                            struct span ranks, struct buffer own_entry)
{
    struct manifest *manifest = make_manifest(schedule, span_size(ranks));
    schedule_copy(schedule, buffer_slice(&manifest->bundle, 0, own_entry.count), own_entry);
    for (int i = 1; i < manifest->count; i++)
        schedule_receive_up_to(
            schedule, buffer_slice(&manifest->bundle, i * ENTRY_ROOM, ENTRY_ROOM), ranks.first + i);
    schedule_wait(schedule);
    schedule_call(schedule, close_gaps, manifest);
    schedule_send_later(schedule, &manifest->bundle, call->root);
}

void courier_gather(struct schedule *schedule, const struct collective *call)
{
    int rank = call->comm->rank;
    struct span ranks = ranks_of(call, call->comm->spread->own_run);
    if (rank == call->root) {
        gather_at_root(schedule, call);
    } else if (!needs_courier(call, ranks)) {
        exchange_directly(schedule, call);
    } else {
        struct buffer entry = make_bundle(schedule, &call->send, (struct span){rank, rank + 1});
        if (rank == ranks.first)
            collect_entries(schedule, call, ranks, entry);
        else
            schedule_send(schedule, entry, ranks.first);
        if (head_for(call->send.buffer) == GOES_DIRECTLY)
            schedule_send(schedule, call->send.buffer, call->root);
    }
}

static void scatter_from_root(struct schedule *schedule, const struct collective *call)
{
    const struct spread *spread = call->comm->spread;
    /* Its own host comes last, while the rest is on its way. */
    for (int i = 1; i <= spread->run_count; i++) {
        struct span ranks = ranks_of(call, (spread->own_run + i) % spread->run_count);
        if (!needs_courier(call, ranks)) {
            exchange_within(schedule, call, ranks);
            continue;
        }
        schedule_send(schedule, make_bundle(schedule, &call->send, ranks), ranks.first);
        for (int rank = ranks.first; rank < ranks.end; rank++)
            if (head_for(blocks_at(&call->send, rank)) == GOES_DIRECTLY)
                schedule_send(schedule, blocks_at(&call->send, rank), rank);
    }
}

void courier_scatter(struct schedule *schedule, const struct collective *call)
{
    struct span ranks = ranks_of(call, call->comm->spread->own_run);
    if (call->comm->rank == call->root) {
        scatter_from_root(schedule, call);
    } else if (!needs_courier(call, ranks)) {
        exchange_directly(schedule, call);
    } else {
        bool is_courier = call->comm->rank == ranks.first;
        struct manifest *manifest = make_manifest(schedule, is_courier ? span_size(ranks) : 1);
        schedule_receive_up_to(schedule, manifest->bundle, is_courier ? call->root : ranks.first);
        schedule_wait(schedule);
        schedule_call(schedule, list_items, manifest);
        for (int i = 1; i < manifest->count; i++)
            schedule_send_later(schedule, &manifest->items[i].entry, ranks.first + i);
        schedule_receive_unless(schedule, call->receive.buffer, call->root,
                                &manifest->items[0].block);
    }
}
