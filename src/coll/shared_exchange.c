/*
 * Gather, Scatter and Alltoall on a board, in one round. A writer posts its blocks side by side.
 * One that is too large goes as a message instead, which costs the same two copies.
 */
#include "coll/shared.h"

/*
 * A slot's size is that of each block, or else one of these. A table is a uint32_t for each rank:
 * where its block ends, counted from the end of the table.
 */
#define ALL_BY_MESSAGE (-1)
#define SEE_TABLE (-2)
#define BY_MESSAGE_BIT 0x80000000U

struct exchange {
    const struct collective *call;
    const struct party *party;
    struct schedule *messages; /* NULL until one is needed */
    int error;
};

static struct schedule *messages(struct exchange *exchange)
{
    if (!exchange->messages)
        exchange->messages = schedule_new(*exchange->party);
    return exchange->messages;
}

static void send_by_message(struct exchange *exchange, struct buffer block, int peer)
{
    struct schedule *schedule = messages(exchange);
    bool will_be_overwritten = exchange->call->in_place && exchange->call->kind == COLL_ALLTOALL;
    schedule_send(schedule, will_be_overwritten ? schedule_stage(schedule, block) : block, peer);
}

/* Both return the size for the slot. */
static int64_t write_equal_blocks(struct exchange *exchange, struct span targets)
{
    const struct collective *call = exchange->call;
    int64_t size = buffer_size(&call->send.buffer);
    int count = targets.end - targets.first;
    bool fits = size <= outboxes.max_post && size * count <= outboxes.max_post;
    char *data = board_reserve(call->comm->board, fits ? size * count : 0);
    for (int peer = targets.first; peer < targets.end; peer++) {
        struct buffer block = blocks_at(&call->send, peer);
        if (peer != call->comm->rank && fits)
            buffer_pack(&block, 0, size, data + (peer - targets.first) * size);
        else if (peer != call->comm->rank)
            send_by_message(exchange, block, peer);
    }
    return fits ? size : ALL_BY_MESSAGE;
}

static int64_t write_table(struct exchange *exchange)
{
    const struct collective *call = exchange->call;
    int ranks = call->comm->size;
    int64_t largest = outboxes.max_post / ranks - (int64_t)sizeof(uint32_t);
    int64_t total = ranks * (int64_t)sizeof(uint32_t);
    for (int peer = 0; peer < ranks; peer++) {
        struct buffer block = blocks_at(&call->send, peer);
        if (peer != call->comm->rank && buffer_size(&block) <= largest)
            total += buffer_size(&block);
    }

    uint32_t *table = board_reserve(call->comm->board, total);
    uint32_t end = 0;
    for (int peer = 0; peer < ranks; peer++) {
        struct buffer block = blocks_at(&call->send, peer);
        int64_t size = peer == call->comm->rank ? 0 : buffer_size(&block);
        if (size <= largest) {
            buffer_pack(&block, 0, size, (char *)(table + ranks) + end);
            table[peer] = end += (uint32_t)size;
        } else {
            send_by_message(exchange, block, peer);
            table[peer] = end | BY_MESSAGE_BIT;
        }
    }
    return SEE_TABLE;
}

static void read_block(struct exchange *exchange, int peer)
{
    const struct collective *call = exchange->call;
    const struct board_slot *slot = shared_await(call, peer, &exchange->error);
    if (!slot)
        return;
    int rank = call->comm->rank;
    const char *data = board_data(slot);
    int64_t size = slot->size;
    if (size == SEE_TABLE) {
        const uint32_t *table = (const uint32_t *)data;
        uint32_t start = rank ? table[rank - 1] & ~BY_MESSAGE_BIT : 0;
        data = (const char *)(table + call->comm->size) + start;
        size = table[rank] & BY_MESSAGE_BIT ? ALL_BY_MESSAGE : (int64_t)(table[rank] - start);
    } else if (size > 0 && call->kind != COLL_GATHER) {
        data += rank * size;
    }

    struct buffer block = blocks_at(&call->receive, peer);
    if (size == ALL_BY_MESSAGE) {
        schedule_receive(messages(exchange), block, peer);
        return;
    }
    shared_check_size(call, peer, size, &block, &exchange->error);
    buffer_unpack(&block, 0, MIN(size, buffer_size(&block)), data);
}

int shared_exchange(const struct collective *call, const struct party *party)
{
    struct exchange exchange = {call, party, NULL, MPI_SUCCESS};
    struct span targets = span_of_blocks(call, true);
    struct span sources = span_of_blocks(call, false);
    int rank = party->rank;

    if (targets.end > targets.first && !(call->kind == COLL_GATHER && rank == call->root)) {
        int64_t size = call->send.counts.values ? write_table(&exchange)
                                                : write_equal_blocks(&exchange, targets);
        board_post(call->comm->board, size);
    }
    if (span_holds(targets, rank) && span_holds(sources, rank)) {
        struct buffer to = blocks_at(&call->receive, rank);
        struct buffer from = blocks_at(&call->send, rank);
        exchange.error = schedule_copy_own(party, &to, &from);
    }
    for (int peer = sources.first; peer < sources.end; peer++)
        if (peer != rank)
            read_block(&exchange, peer);
    board_advance(call->comm->board);

    int error = exchange.messages ? request_run(schedule_finish(exchange.messages), NULL) : 0;
    return error ? error : exchange.error;
}
