#include "coll/schedule.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/logbook.h"
#include "coll/mismatch.h"
#include "coll/scratch.h"

struct step {
    enum {
        STEP_SEND,
        STEP_RECEIVE,
        STEP_WAIT,
        STEP_COPY,
        STEP_COMBINE,
        STEP_CALL,
    } kind;
    union {
        struct {
            struct net_op op;
            struct route route;
            const struct buffer *late; /* what only an earlier step will know, or NULL */
            bool may_be_short;
        } transfer;
        struct {
            struct buffer to, from;
        } copy;
        struct {
            struct op *op;
            struct datatype *type;
            struct buffer out;
            const char **inputs;
            int input_count;
        } combine;
        struct {
            int (*function)(void *argument);
            void *argument;
        } call;
    };
};

struct schedule {
    struct request request;
    struct net_watch watch; /* on the transfer `settled` */
    struct party party;
    struct step *steps;
    size_t count, capacity;
    size_t next;    /* the first step that has not begun */
    size_t settled; /* the first transfer that may be pending */
    struct scratch *scratch;
    int error; /* the first. The steps go on regardless, so that no peer is left waiting. */
    char *error_details;
    bool has_misfit;  /* a message whose size is not that of its buffer */
    struct site site; /* the call that made it */
    void *owned;
    void (*release_owned)(void *object);
};

/* The last to end, with its room for steps: growing that takes a fifth of a small call. */
static struct schedule *spare;

struct schedule *schedule_new(struct party party)
{
    struct schedule *schedule = spare ? spare : memory_zeroed(1, sizeof *schedule);
    spare = NULL;
    *schedule = (struct schedule){.request.comm = comm_retain(party.comm),
                                  .party = party,
                                  .steps = schedule->steps,
                                  .capacity = schedule->capacity,
                                  .site = site_now};
    logbook_add(party.comm, party.channel, party.tag, party.label);
    return schedule;
}

struct party *schedule_party(struct schedule *schedule)
{
    return &schedule->party;
}

static struct step *add_step(struct schedule *schedule, int kind)
{
    if (unlikely(schedule->count == schedule->capacity))
        schedule->steps = memory_grow(schedule->steps, &schedule->capacity, schedule->count + 1,
                                      sizeof *schedule->steps);
    struct step *step = &schedule->steps[schedule->count++];
    step->kind = kind;
    return step;
}

static struct buffer held(struct buffer buffer)
{
    datatype_retain(buffer.type);
    return buffer;
}

static struct step *add_transfer(struct schedule *schedule, int kind, struct buffer data, int peer)
{
    const struct party *party = &schedule->party;
    struct step *step = add_step(schedule, kind);
    step->transfer.op.buffer = held(data);
    step->transfer.route = (struct route){party->comm, party->channel,
                                          party->ranks ? party->ranks[peer] : peer, party->tag};
    step->transfer.late = NULL;
    step->transfer.may_be_short = false;
    return step;
}

void schedule_send(struct schedule *schedule, struct buffer data, int peer)
{
    add_transfer(schedule, STEP_SEND, data, peer);
}

void schedule_send_later(struct schedule *schedule, const struct buffer *bytes, int peer)
{
    add_transfer(schedule, STEP_SEND, buffer_of_bytes(NULL, 0), peer)->transfer.late = bytes;
}

void schedule_receive(struct schedule *schedule, struct buffer data, int peer)
{
    add_transfer(schedule, STEP_RECEIVE, data, peer);
}

void schedule_receive_up_to(struct schedule *schedule, struct buffer room, int peer)
{
    add_transfer(schedule, STEP_RECEIVE, room, peer)->transfer.may_be_short = true;
}

void schedule_receive_unless(struct schedule *schedule, struct buffer data, int peer,
                             const struct buffer *enclosed)
{
    add_transfer(schedule, STEP_RECEIVE, data, peer)->transfer.late = enclosed;
}

void schedule_wait(struct schedule *schedule)
{
    add_step(schedule, STEP_WAIT);
}

void schedule_copy(struct schedule *schedule, struct buffer to, struct buffer from)
{
    struct step *step = add_step(schedule, STEP_COPY);
    step->copy.to = held(to);
    step->copy.from = held(from);
}

void schedule_combine(struct schedule *schedule, const struct collective *call, struct buffer out,
                      const char *const inputs[], int input_count)
{
    struct step *step = add_step(schedule, STEP_COMBINE);
    step->combine.op = op_retain(call->op);
    step->combine.type = datatype_retain(call->send.buffer.type);
    step->combine.out = out;
    step->combine.inputs = memory_copy(inputs, input_count, sizeof *inputs);
    step->combine.input_count = input_count;
}

void schedule_call(struct schedule *schedule, int (*function)(void *argument), void *argument)
{
    struct step *step = add_step(schedule, STEP_CALL);
    step->call.function = function;
    step->call.argument = argument;
}

struct buffer schedule_scratch(struct schedule *schedule, int64_t size)
{
    return buffer_of_bytes(scratch_add(&schedule->scratch, size), size);
}

struct buffer schedule_stage(struct schedule *schedule, struct buffer data)
{
    struct buffer copy = schedule_scratch(schedule, buffer_size(&data));
    schedule_copy(schedule, copy, data);
    return copy;
}

void schedule_own(struct schedule *schedule, void *object, void (*release)(void *object))
{
    schedule->owned = object;
    schedule->release_owned = release;
}

int schedule_copy_block(const struct comm *comm, struct call_label label, struct site site,
                        const struct buffer *to, const struct buffer *from)
{
    buffer_copy(to, from);
    if (likely(buffer_size(from) == buffer_size(to)))
        return MPI_SUCCESS;
    return mismatch_of_sizes(label, site, comm->rank, buffer_size(from), to, NULL);
}

static void note(struct schedule *schedule, int error)
{
    if (!error || schedule->error)
        return;
    schedule->error = error;
    free(schedule->error_details);
    schedule->error_details = memory_copy_string(error_description());
}

static bool is_misfit(const struct step *step)
{
    const struct net_op *op = &step->transfer.op;
    return step->kind == STEP_RECEIVE && unlikely(op->arrived.size != buffer_size(&op->buffer)) &&
           step->transfer.route.peer != MPI_PROC_NULL && !step->transfer.may_be_short;
}

static bool transfers_are_complete(struct schedule *schedule)
{
    for (; schedule->settled < schedule->next; schedule->settled++) {
        const struct step *step = &schedule->steps[schedule->settled];
        if (step->kind != STEP_SEND && step->kind != STEP_RECEIVE)
            continue;
        const struct net_op *op = &step->transfer.op;
        schedule->request.peer = op->peer;
        if (op->state == NET_PENDING)
            return false;
        schedule->has_misfit |= is_misfit(step);
    }
    return true;
}

static void receive_enclosed(struct net_op *op, const struct buffer *enclosed)
{
    buffer_copy(&op->buffer, enclosed);
    message_skip(op);
    op->arrived.size = buffer_size(enclosed);
}

/* False if the step has to wait. */
static bool take_step(struct schedule *schedule, struct step *step)
{
    switch (step->kind) {
    case STEP_SEND:
        if (unlikely(step->transfer.late))
            step->transfer.op.buffer = *step->transfer.late;
        message_send(&step->transfer.op, &step->transfer.route, false);
        break;
    case STEP_RECEIVE:
        if (unlikely(step->transfer.late) && step->transfer.late->type)
            receive_enclosed(&step->transfer.op, step->transfer.late);
        else
            message_receive(&step->transfer.op, &step->transfer.route);
        break;
    case STEP_WAIT:
        return transfers_are_complete(schedule);
    case STEP_COPY:
        note(schedule, schedule_copy_block(schedule->party.comm, schedule->party.label,
                                           schedule->site, &step->copy.to, &step->copy.from));
        break;
    case STEP_COMBINE:
        op_combine(step->combine.op, step->combine.type, step->combine.out.base,
                   step->combine.inputs, step->combine.input_count, step->combine.out.count);
        break;
    case STEP_CALL:
        note(schedule, step->call.function(step->call.argument));
        break;
    }
    return true;
}

/* Costs nothing while it waits, however many schedules are under way. */
static void advance(struct net_watch *watch)
{
    struct schedule *schedule = CONTAINER_OF(watch, struct schedule, watch);
    while (schedule->next < schedule->count &&
           take_step(schedule, &schedule->steps[schedule->next]))
        schedule->next++;
    if (schedule->next < schedule->count)
        net_watch(&schedule->steps[schedule->settled].transfer.op, watch);
}

static struct schedule *schedule_of(const struct request *request)
{
    return CONTAINER_OF(request, struct schedule, request);
}

static int start(struct request *request)
{
    struct schedule *schedule = schedule_of(request);
    schedule->next = schedule->settled = 0;
    schedule->error = MPI_SUCCESS;
    schedule->has_misfit = false;
    advance(&schedule->watch);
    return MPI_SUCCESS;
}

static bool is_complete(const struct request *request)
{
    return schedule_of(request)->next == schedule_of(request)->count;
}

COLD static int judge_misfits(const struct schedule *schedule)
{
    int error = MPI_SUCCESS;
    const struct step *end = schedule->steps + schedule->count;
    for (const struct step *step = schedule->steps; step < end && !error; step++)
        if (is_misfit(step))
            error = mismatch_in_message(schedule->party.label, schedule->site,
                                        &step->transfer.route, &step->transfer.op);
    return error;
}

static int result(struct request *request, MPI_Status *status)
{
    const struct schedule *schedule = schedule_of(request);
    status_fill_empty(status);
    if (schedule->error)
        return error_set(schedule->error, "%s", schedule->error_details);
    return schedule->has_misfit ? judge_misfits(schedule) : MPI_SUCCESS;
}

static void release_step(struct step *step)
{
    if (step->kind == STEP_SEND || step->kind == STEP_RECEIVE) {
        datatype_release(step->transfer.op.buffer.type);
    } else if (step->kind == STEP_COPY) {
        datatype_release(step->copy.to.type);
        datatype_release(step->copy.from.type);
    } else if (step->kind == STEP_COMBINE) {
        op_release(step->combine.op);
        datatype_release(step->combine.type);
        free(step->combine.inputs);
    }
}

static void drop_spare(void)
{
    if (!spare)
        return;
    free(spare->steps);
    free(spare);
    spare = NULL;
}

void schedules_close(void)
{
    drop_spare();
    scratch_drop_spares();
}

static void destroy(struct request *request)
{
    struct schedule *schedule = schedule_of(request);
    for (size_t i = 0; i < schedule->count; i++)
        release_step(&schedule->steps[i]);
    scratch_release(schedule->scratch);
    if (schedule->owned)
        schedule->release_owned(schedule->owned);
    comm_release(request->comm);
    free(schedule->error_details);
    drop_spare();
    spare = schedule;
}

struct request *schedule_finish(struct schedule *schedule)
{
    static const struct request_ops ops = {start, is_complete, result, NULL, destroy};
    schedule_wait(schedule);
    schedule->request.ops = &ops;
    schedule->watch.resume = advance;
    return &schedule->request;
}

bool schedule_pending_leg(const struct request *request, struct pending_leg *leg,
                          struct call_label *label)
{
    if (request->ops->start != start || is_complete(request))
        return false;
    const struct schedule *schedule = schedule_of(request);
    const struct step *step = &schedule->steps[schedule->settled];
    *leg = (struct pending_leg){step->kind == STEP_SEND ? LEG_SEND : LEG_RECEIVE,
                                step->transfer.route, buffer_size(&step->transfer.op.buffer)};
    *label = schedule->party.label;
    return true;
}
