#include "coll/collective.h"

#include "base/lock.h"
#include "base/settings.h"
#include "coll/agreement.h"
#include "coll/choice.h"
#include "coll/roll_call.h"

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
    shared_algorithm *algorithm = choose_for_board(call);
    struct call_label label = label_of(call);
    if (!algorithm)
        return run_by_messages(call, label);
    board_begin_call(call->comm->board, label);
    call->comm->blocking_collectives++;
    return lock_is_enabled() ? run_holding(algorithm, call) : algorithm(call);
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
