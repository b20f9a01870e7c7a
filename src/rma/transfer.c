#include "rma/transfer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "progress/wait.h"
#include "rma/command.h"
#include "rma/words.h"

#define MANY_TRANSFERS 64

enum part {
    PART_CONVOY, /* or a flush */
    PART_DESCRIPTION,
    PART_OPERAND,
    PART_REPLY,
    PARTS,
};

struct transfer {
    struct transfer *next;
    int refs; /* the outbox's, and the request's */
    int rank;
    struct net_op parts[PARTS]; /* each holds a reference to its buffer's type, if it has one */
    int64_t reply_size;         /* of a command that fetches, unless the target refuses it */
    struct range refused;       /* the reply to a confirmation */
    union word words[2];        /* for an atomic */
    struct range span;          /* of a command that fetches */
    char description[];         /* of one whose body is not inline */
};

static struct transfer *new_transfer(struct win *window, int rank, int64_t description_size)
{
    struct transfer *transfer = memory_alloc(1, sizeof *transfer + description_size);
    memset(transfer, 0, sizeof *transfer);
    transfer->refs = 1;
    transfer->rank = rank;
    for (int part = 0; part < PARTS; part++)
        transfer->parts[part].state = NET_DONE;

    struct outbox *outbox = &window->peers[rank].outbox;
    *(outbox->first ? &outbox->last->next : &outbox->first) = transfer;
    outbox->issued++;
    return outbox->last = transfer;
}

static bool is_finished(const struct transfer *transfer)
{
    for (int part = 0; part < PARTS; part++)
        if (transfer->parts[part].state == NET_PENDING)
            return false;
    return true;
}

static void release(struct transfer *transfer)
{
    if (--transfer->refs)
        return;
    for (int part = 0; part < PARTS; part++)
        if (transfer->parts[part].buffer.type)
            datatype_release(transfer->parts[part].buffer.type);
    free(transfer->parts[PART_CONVOY].packed_copy);
    free(transfer);
}

/* Returns how many transfers have ever been retired. */
static uint64_t retire_finished(struct outbox *outbox)
{
    for (struct transfer *oldest; (oldest = outbox->first) && is_finished(oldest);) {
        if (range_size(oldest->refused))
            outbox->refused = oldest->refused;
        outbox->first = oldest->next;
        outbox->retired++;
        release(oldest);
    }
    return outbox->retired;
}

/* Other threads may raise `*count` meanwhile. */
static void retire_up_to(struct peer *peer, const uint64_t *count)
{
    struct wait wait = {.peer = peer->local_rank};
    while (retire_finished(&peer->outbox) < *count)
        wait_step(&wait);
}

static struct net_op *load(struct transfer *transfer, enum part part, struct buffer buffer)
{
    datatype_retain(buffer.type);
    transfer->parts[part].buffer = buffer;
    return &transfer->parts[part];
}

static void expect_reply(const struct win *window, struct transfer *transfer, struct buffer into)
{
    struct route route = window_route(window, transfer->rank, TAG_REPLY);
    message_receive(load(transfer, PART_REPLY, into), &route);
}

static void send_body(const struct win *window, struct transfer *transfer, enum part part,
                      struct buffer buffer)
{
    struct route route = window_route(window, transfer->rank, TAG_BODY);
    if (buffer_size(&buffer) > 0)
        message_send(load(transfer, part, buffer), &route, false);
}

/* Returns where its body goes, if that is inline. */
static char *queue_command(struct win *window, int rank, struct command command)
{
    struct outbox *outbox = &window->peers[rank].outbox;
    int64_t size = command_size(&command);
    if (!convoy_has_room(&outbox->convoy, size))
        convoy_begin(&outbox->convoy, &new_transfer(window, rank, 0)->parts[PART_CONVOY],
                     window->comm->group->members[rank]);
    outbox->last_command = outbox->issued;
    command.window = window->peers[rank].handle;
    command.origin = window->comm->rank;
    char *place = convoy_extend(&outbox->convoy, size);
    memset(place + size - alignof(struct command), 0, alignof(struct command)); /* any padding */
    memcpy(place, &command, sizeof command);
    return place + sizeof command;
}

/* The target's layout, counted from the start of its span. It has no node if it fills that. */
static struct layout layout_within(const struct buffer *target, struct range span)
{
    if (buffer_is_dense(target))
        return (struct layout){0};
    struct layout layout = layout_repeat(layout_retain(target->type->shape.layout), target->count,
                                         target->type->extent);
    layout.offset += (intptr_t)target->base - span.first;
    return layout;
}

/* Nothing here waits, so that no other thread's messages come between this command's. */
static struct transfer *start_command(const struct access *access, const struct buffer *target,
                                      struct range span)
{
    struct win *window = access->window;
    struct outbox *outbox = &window->peers[access->rank].outbox;
    struct layout layout = layout_within(target, span);
    const struct command command = {
        .word_size = words_reserved_size_in(access),
        .action = access->action,
        .span = span,
        .description_size = layout.size ? description_size(&layout) : 0,
        .operand_size = buffer_size(&access->operand),
    };
    bool is_inline = command_has_inline_body(&command);
    bool needs_own = access->action.fetches || !is_inline;
    struct transfer *own =
        needs_own ? new_transfer(window, access->rank, is_inline ? 0 : command.description_size)
                  : NULL;
    if (access->action.fetches) {
        own->reply_size = buffer_size(target);
        own->span = span;
        expect_reply(window, own, access->result);
    }
    char *body = queue_command(window, access->rank, command);
    if (layout.size)
        description_write(&layout, is_inline ? body : own->description);
    layout_release(layout);
    if (is_inline) {
        buffer_pack(&access->operand, 0, command.operand_size, body + command.description_size);
    } else {
        send_body(window, own, PART_DESCRIPTION,
                  buffer_of_bytes(own->description, command.description_size));
        send_body(window, own, PART_OPERAND, access->operand);
    }
    /* A reply confirms all that came before it, but does not tell of their refusals. */
    outbox->unconfirmed_commands =
        !access->action.fetches || window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    return own ? own : CONTAINER_OF(outbox->convoy.op, struct transfer, parts[PART_CONVOY]);
}

static struct transfer *start_rma(const struct access *access, struct range span)
{
    struct peer *peer = &access->window->peers[access->rank];
    struct transfer *transfer = new_transfer(access->window, access->rank, 0);
    uint64_t address = peer->base_address + span.first;
    if (access->action.fetches) {
        struct buffer into = buffer_of_bytes(buffer_start(&access->result), range_size(span));
        remote_get(load(transfer, PART_REPLY, into), &peer->remote_data, address);
    } else {
        remote_put(load(transfer, PART_OPERAND, access->operand), &peer->remote_data, address);
        peer->outbox.unconfirmed_puts = true;
    }
    return transfer;
}

static bool is_small(const struct access *access)
{
    return buffer_size(&access->target) <= COMMAND_MAX_INLINE_BODY;
}

/* Within a host, UCX would only imitate RMA. So it does over TCP, with a message an access. */
static bool suits_rma(const struct access *access)
{
    const struct peer *peer = &access->window->peers[access->rank];
    return peer->remote_data.key && peer->local_rank < 0 && !access->action.atomic &&
           !(net_lacks_rdma && is_small(access)) && buffer_is_dense(&access->target) &&
           buffer_is_plain(access->action.fetches ? &access->result : &access->operand);
}

static struct transfer *start_atomic(const struct access *access, struct range span)
{
    struct outbox *outbox = &access->window->peers[access->rank].outbox;
    struct transfer *transfer = new_transfer(access->window, access->rank, 0);
    words_start(&transfer->parts[PART_REPLY], access, span, transfer->words);
    outbox->last_atomic = outbox->issued;
    return transfer;
}

/* An atomic could overtake those that have not been served. */
static bool has_commands_under_way(struct outbox *outbox)
{
    return outbox->unconfirmed_commands || retire_finished(outbox) < outbox->last_command;
}

struct transfer *transfer_start(const struct access *access, const struct buffer *target,
                                struct range span)
{
    struct peer *peer = &access->window->peers[access->rank];
    if (suits_rma(access))
        return start_rma(access, span);
    /* Accumulates keep their order, of which UCX promises nothing on a network card. */
    if (words_reserved_size_in(access))
        retire_up_to(peer, &peer->outbox.last_atomic);
    if (words_suit(access, span) && !has_commands_under_way(&peer->outbox))
        return start_atomic(access, span);
    struct transfer *transfer = start_command(access, target, span);
    if (!is_small(access))
        progress_poll(); /* so that it moves while the program goes on */
    return transfer;
}

/* A network card's own matching could overtake a command, and a refusal needs a reply. */
static bool queues_in_order(const struct win *window, int rank)
{
    return (window->peers[rank].local_rank >= 0 || net_lacks_rdma) &&
           window->flavor != MPI_WIN_FLAVOR_DYNAMIC;
}

void transfers_confirm(struct win *window, int rank, enum arrival arrival)
{
    struct outbox *outbox = &window->peers[rank].outbox;
    if (outbox->unconfirmed_puts)
        remote_flush(&new_transfer(window, rank, 0)->parts[PART_CONVOY],
                     window->comm->group->members[rank]);
    outbox->unconfirmed_puts = false;
    if (!outbox->unconfirmed_commands ||
        (arrival == ARRIVAL_QUEUED && queues_in_order(window, rank)))
        return;
    struct transfer *transfer = new_transfer(window, rank, 0);
    expect_reply(window, transfer, buffer_of_bytes(&transfer->refused, sizeof transfer->refused));
    queue_command(window, rank, (struct command){.confirms = true});
    outbox->unconfirmed_commands = false;
}

void transfers_tidy(struct win *window, int rank)
{
    struct outbox *outbox = &window->peers[rank].outbox;
    uint64_t retired = retire_finished(outbox);
    if (outbox->issued - MAX(retired, outbox->last_poll) > MANY_TRANSFERS) {
        outbox->last_poll = outbox->issued;
        wait_poll();
    }
}

int transfers_wait(struct win *window, int rank)
{
    struct outbox *outbox = &window->peers[rank].outbox;
    retire_up_to(&window->peers[rank], &(uint64_t){outbox->issued});
    struct range refused = outbox->refused;
    outbox->refused = (struct range){0};
    return range_size(refused) == 0 ? MPI_SUCCESS : regions_explain_refusal(rank, refused);
}

struct transfer_request {
    struct request request;
    struct transfer *transfer;
};

static struct transfer *transfer_of(const struct request *request)
{
    return CONTAINER_OF(request, struct transfer_request, request)->transfer;
}

static int start_request(struct request *request)
{
    (void)request; /* the transfer is under way already */
    return MPI_SUCCESS;
}

static bool is_request_complete(const struct request *request)
{
    return !transfer_of(request) || is_finished(transfer_of(request));
}

static int request_result(struct request *request, MPI_Status *status)
{
    const struct transfer *transfer = transfer_of(request);
    status_fill_empty(status);
    if (transfer && transfer->parts[PART_REPLY].arrived.size < transfer->reply_size)
        return regions_explain_refusal(transfer->rank, transfer->span);
    return MPI_SUCCESS;
}

static void destroy_request(struct request *request)
{
    if (transfer_of(request))
        release(transfer_of(request));
    comm_release(request->comm);
    free(request);
}

struct request *transfer_request(const struct win *window, struct transfer *transfer)
{
    static const struct request_ops ops = {.start = start_request,
                                           .is_complete = is_request_complete,
                                           .result = request_result,
                                           .destroy = destroy_request};
    struct transfer_request *made = memory_alloc(1, sizeof *made);
    *made = (struct transfer_request){
        {.ops = &ops, .comm = comm_retain(window->comm), .peer = PRESENCE_NOBODY}, transfer};
    if (transfer)
        transfer->refs++;
    return &made->request;
}
