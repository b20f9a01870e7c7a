#include "diagnose/checked.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/pool.h"
#include "coll/roll_call.h"
#include "diagnose/claim.h"
#include "p2p/note.h"
#include "progress/wrapper.h"
#include "trace/recorded.h"

#define LONGEST_DELAY_BITS 12 /* in microseconds */

struct checked {
    struct wrapper wrapper;
    struct site site;
    bool blocks;
    bool is_message, sends;
    struct claim out, in;
    struct note sent, received;
};

static struct pool wrappers;

static struct checked *checked_of(const struct request *request)
{
    return CONTAINER_OF(request, struct checked, wrapper.request);
}

/* With a seed, each rank's operations are late by amounts that depend on the seed alone. */
static void delay(void)
{
    static uint64_t count;
    if (!settings.seed)
        return;
    uint64_t bits = hash_bits((uint64_t)settings.seed << 32 | job.rank, 63) + ++count;
    for (int round = 0; round < 2; round++)
        bits = hash_bits(bits ^ bits >> 29, 63);
    /* Long delays at first, which show races in short programs, and then ever fewer. */
    if (bits % (1 + count / 64) == 0)
        nanosleep(
            &(struct timespec){.tv_nsec = (long)hash_bits(bits, LONGEST_DELAY_BITS) * MICROSECOND},
            NULL);
}

static int start(struct request *request)
{
    struct checked *checked = checked_of(request);
    if (checked->sends)
        delay();
    claim_open(&checked->out, !checked->blocks);
    claim_open(&checked->in, !checked->blocks);
    int error = wrapper_start(request);
    if (error) {
        claim_drop(&checked->out);
        claim_drop(&checked->in);
    }
    return error;
}

static void compare_types(const struct checked *checked, const MPI_Status *status)
{
    const struct comm *comm = checked->wrapper.request.comm;
    if (!checked->is_message || !checked->in.buffer.type || status->MPI_SOURCE < 0)
        return;
    int sender = comm->peers->members[status->MPI_SOURCE];
    int error = type_note_compare(&checked->received.types, status_size(status),
                                  &checked->in.buffer, sender);
    if (error) {
        error_cite(note_row(&checked->received, sender));
        comm_report(comm, error, checked->site);
    }
}

static int result(struct request *request, MPI_Status *status)
{
    struct checked *checked = checked_of(request);
    MPI_Status own;
    status = status ? status : &own;
    int error = checked->wrapper.inner->ops->result(checked->wrapper.inner, status);
    claim_close(&checked->out);
    claim_close(&checked->in);
    if (!error)
        compare_types(checked, status);
    return error;
}

static void destroy(struct request *request)
{
    struct checked *checked = checked_of(request);
    claim_release(&checked->out);
    claim_release(&checked->in);
    checked->wrapper.inner->ops->destroy(checked->wrapper.inner);
    pool_give_back(&wrappers, checked);
}

void checked_close(void)
{
    pool_empty(&wrappers);
}

static struct checked *wrap(struct request *inner, struct buffer out, struct buffer in)
{
    static const struct request_ops ops[] =
        WRAPPER_OPS(start, wrapper_is_complete, result, destroy);
    struct checked *checked = pool_take(&wrappers, sizeof *checked);
    checked->wrapper = wrapper_around(inner, ops);
    checked->site = site_now;
    const void *const *handle = (const void *const *)&checked->wrapper.request.handle;
    claim_init(&checked->out, out, false, handle);
    claim_init(&checked->in, in, true, handle);
    return checked;
}

static struct buffer buffer_in_use(const struct leg *leg)
{
    return leg && leg->route.peer != MPI_PROC_NULL ? leg->buffer : (struct buffer){0};
}

struct request *checked_transfer(struct request *inner, const struct leg *send, bool copies,
                                 const struct leg *receive, bool blocks)
{
    struct checked *checked =
        wrap(inner, buffer_in_use(copies ? NULL : send), buffer_in_use(receive));
    checked->is_message = true;
    checked->sends = send;
    checked->blocks = blocks;
    if (send)
        note_write(&checked->sent, &send->buffer);
    p2p_set_notes(recorded_unwrap(inner), &checked->sent, &checked->received);
    return &checked->wrapper.request;
}

/* All of one side of a collective, unless it has gaps that only its arrays describe. */
static struct buffer whole(const struct collective *call, const struct blocks *blocks)
{
    if (!blocks->buffer.type || blocks->counts.values || call->kind == COLL_NEIGHBORS)
        return (struct buffer){0};
    int peers = blocks->consecutive ? call->comm->peer_count : 1;
    return buffer_slice(&blocks->buffer, 0, blocks->buffer.count * peers);
}

static struct buffer input_of(const struct collective *call)
{
    if (call->kind == COLL_BCAST)
        return collective_is_root(call) ? call->send.buffer : (struct buffer){0};
    if (call->in_place || (call->kind == COLL_REDUCE && call->root == MPI_ROOT))
        return (struct buffer){0};
    return whole(call, &call->send);
}

static struct buffer output_of(const struct collective *call)
{
    bool is_unused = (call->kind == COLL_BCAST && input_of(call).type) ||
                     (call->kind == COLL_SCATTER && call->in_place) ||
                     (call->kind == COLL_EXSCAN && call->comm->rank == 0);
    return is_unused ? (struct buffer){0} : whole(call, &call->receive);
}

struct request *checked_collective(struct request *inner, const struct collective *call)
{
    struct checked *checked = wrap(inner, input_of(call), output_of(call));
    checked->is_message = checked->blocks = false;
    checked->sends = true;
    return &checked->wrapper.request;
}

FLATTENED int checked_collective_run(const struct collective *call)
{
    struct site site = site_now;
    struct buffer input = input_of(call);
    struct buffer output = output_of(call);
    delay();
    claims_compare(&input, &output);
    int error = collective_run(call);
    if (!error && !lock_is_enabled())
        roll_call_allow_repeat(call, site);
    return error;
}

const struct request *checked_unwrap(const struct request *request)
{
    return recorded_unwrap(request->ops->start == start ? wrapper_inner(request) : request);
}
