/*
 * Reductions and scans on a board. A chunk at a time, ranks post their input, and each combines
 * what it needs straight from the others' posts. For a large Allreduce each combines only a slice,
 * and a second round passes the slices about. A user's operator cannot be sliced, but where ranks
 * share cores it still pays to have rank 0 alone apply it.
 */
#include <stdlib.h>

#include "base/memory.h"
#include "base/range.h"
#include "coll/shared.h"

/* Reading every rank's whole input costs more than a second round from about here. */
#define SLICE_FROM (32 * KIB)

struct reduction {
    const struct collective *call;
    struct board *board;
    const char *input;   /* packed */
    char *output;        /* packed; it holds the range `wanted` */
    int64_t size;        /* of the input */
    struct range wanted; /* of the packed bytes, as all ranges here */
    int contributors;    /* to this rank's result: so many of the lowest ranks */
};

static struct range overlap(struct range a, struct range b)
{
    int64_t from = MIN(MAX(a.first, b.first), a.end);
    return (struct range){from, MAX(from, MIN(a.end, b.end))};
}

static void write_range(char *place, const char *from, int64_t size)
{
    struct buffer bytes = buffer_of_bytes(from, size);
    shared_write(&bytes, 0, size, place);
}

/* Posts a chunk of the input, but for the part of it that only this rank reads. */
static void post_input(const struct reduction *r, struct range chunk, struct range private)
{
    char *data = board_reserve(r->board, range_size(chunk));
    write_range(data, r->input + chunk.first, private.first - chunk.first);
    write_range(data + (private.end - chunk.first), r->input + private.end,
                chunk.end - private.end);
    board_post(r->board, r->size);
}

static int combine_part(const struct reduction *r, struct range chunk, struct range part)
{
    const struct collective *call = r->call;
    const char **inputs = r->board->scratch;
    int error = MPI_SUCCESS;
    for (int peer = 0; peer < r->contributors; peer++) {
        if (peer == r->board->rank) {
            inputs[peer] = r->input + part.first;
            continue;
        }
        const struct board_slot *slot = shared_await(call, peer, &error);
        if (slot)
            shared_check_size(call, peer, slot->size, &call->send.buffer, &error);
        if (error)
            return error;
        inputs[peer] = board_data(slot) + (part.first - chunk.first);
    }
    if (part.end > part.first) // NOLINTNEXTLINE(*NullPointerArithm): then there is an output
        op_combine(call->op, call->send.buffer.type, r->output + (part.first - r->wanted.first),
                   inputs, r->contributors, range_size(part));
    return MPI_SUCCESS;
}

static int reduce_chunk(const struct reduction *r, struct range chunk)
{
    enum collective_kind kind = r->call->kind;
    struct range part = overlap(chunk, r->wanted);
    struct range nothing = {chunk.end, chunk.end};
    if (kind != COLL_REDUCE || r->board->rank != r->call->root)
        post_input(r, chunk, kind == COLL_REDUCE_SCATTER ? part : nothing);
    int error = part.end > part.first || chunk.first == 0 ? combine_part(r, chunk, part) : 0;
    board_advance(r->board);
    return error;
}

static struct range slice_of(const struct reduction *r, struct range chunk, int rank)
{
    if (op_is_users(r->call->op))
        return (struct range){rank == 0 ? chunk.first : chunk.end, chunk.end};
    int64_t item = datatype_size(r->call->send.buffer.type);
    int64_t count = (range_size(chunk)) / item;
    return (struct range){chunk.first + slice_start(count, r->board->size, rank) * item,
                          chunk.first + slice_start(count, r->board->size, rank + 1) * item};
}

static int reduce_chunk_in_slices(const struct reduction *r, struct range chunk)
{
    struct board *board = r->board;
    struct range mine = slice_of(r, chunk, board->rank);
    post_input(r, chunk, mine);
    int error = combine_part(r, chunk, mine);
    board_advance(board);
    if (error)
        return error;

    // NOLINTNEXTLINE(*NullPointerArithm): slices are only for calls in which all have an output
    write_range(board_reserve(board, range_size(mine)), r->output + mine.first, range_size(mine));
    board_post(board, r->size);
    for (int i = 1; i < board->size; i++) {
        int peer = (board->rank + i) % board->size;
        struct range theirs = slice_of(r, chunk, peer);
        struct buffer place = buffer_of_bytes(r->output + theirs.first, range_size(theirs));
        buffer_deliver(&place, 0, place.count, board_data(board_await(board, peer)),
                       r->size * board->size);
    }
    board_advance(board);
    return MPI_SUCCESS;
}

static int reduce_packed(const struct reduction *r)
{
    const struct collective *call = r->call;
    bool is_users = op_is_users(call->op); /* which gets the whole vector: see op_combine() */
    bool in_slices = call->kind == COLL_ALLREDUCE && (!is_users || host.crowded) &&
                     r->size * r->board->size >= SLICE_FROM;
    int64_t step = outboxes.chunk;
    if (is_users || r->size <= step)
        step = r->size;
    else
        step -= step % datatype_size(call->send.buffer.type);

    int error;
    struct range chunk = {0, 0};
    do {
        chunk = (struct range){chunk.end, MIN(chunk.end + step, r->size)};
        error = in_slices ? reduce_chunk_in_slices(r, chunk) : reduce_chunk(r, chunk);
    } while (!error && chunk.end < r->size);
    return error;
}

static int contributors_to(const struct collective *call, int rank)
{
    if (call->kind == COLL_SCAN || call->kind == COLL_EXSCAN)
        return rank + (call->kind == COLL_SCAN);
    return call->kind == COLL_REDUCE && rank != call->root ? 0 : call->comm->size;
}

int shared_reduce(const struct collective *call)
{
    const struct buffer *input = &call->send.buffer;
    const struct buffer *output = &call->receive.buffer;
    struct reduction r = {.call = call,
                          .board = call->comm->board,
                          .size = buffer_size(input),
                          .contributors = contributors_to(call, call->comm->rank)};
    bool scatters = call->kind == COLL_REDUCE_SCATTER;
    for (int peer = 0; scatters && peer < call->comm->rank; peer++)
        r.wanted.first += blocks_count(&call->receive, peer) * datatype_size(input->type);
    int64_t output_size = r.contributors ? buffer_size(output) : 0;
    r.wanted.end = r.wanted.first + output_size;

    /* Scattering in place moves the result onto input that is still needed. */
    char *packed_in = NULL;
    char *packed_out = NULL;
    if (!buffer_is_plain(input) || (scatters && call->in_place))
        packed_in = buffer_packed_copy(input);
    r.input = packed_in ? packed_in : buffer_start(input);
    if (r.contributors && buffer_is_plain(output))
        r.output = buffer_start(output);
    else if (r.contributors)
        r.output = packed_out = memory_alloc(output_size, 1);

    int error = reduce_packed(&r);
    if (packed_out && !error)
        buffer_unpack(output, 0, output_size, packed_out);
    free(packed_in);
    free(packed_out);
    return error;
}
