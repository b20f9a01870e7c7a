#include "io/pointer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "io/verdict.h"
#include "p2p/p2p.h"
#include "progress/progress.h"

enum {
    TAG_QUESTION,
    TAG_ANSWER,
};

struct pointer_server {
    struct task task;
    const struct shared_pointer *pointer;
    struct net_op question, answer;
    int64_t amount, before;
    bool has_stopped;
};

static _Atomic int64_t *counter_of(const struct shared_pointer *pointer)
{
    return (_Atomic int64_t *)pointer->memory.start;
}

static struct leg leg_of(struct comm *comm, int64_t *value, int peer, int tag)
{
    return (struct leg){buffer_of_bytes(value, sizeof *value), {comm, CHANNEL_USER, peer, tag}};
}

static void await_question(struct pointer_server *server)
{
    struct leg leg = leg_of(server->pointer->comm, &server->amount, MPI_ANY_SOURCE, TAG_QUESTION);
    server->question.buffer = leg.buffer;
    message_receive(&server->question, &leg.route);
}

static bool serve(struct task *task)
{
    struct pointer_server *server = CONTAINER_OF(task, struct pointer_server, task);
    while (server->question.state != NET_PENDING && server->answer.state != NET_PENDING) {
        if (server->question.state == NET_CANCELLED)
            return server->has_stopped = true;
        server->before = atomic_fetch_add(counter_of(server->pointer), server->amount);
        struct leg leg = leg_of(server->pointer->comm, &server->before,
                                match_source(server->question.arrived.tag), TAG_ANSWER);
        server->answer.buffer = leg.buffer;
        message_send(&server->answer, &leg.route, false);
        await_question(server);
    }
    return false;
}

static struct pointer_server *start_server(const struct shared_pointer *pointer)
{
    struct pointer_server *server = memory_alloc(1, sizeof *server);
    *server = (struct pointer_server){.task.advance = serve, .pointer = pointer};
    message_skip(&server->answer);
    await_question(server);
    progress_add_task(&server->task);
    return server;
}

static void stop_server(struct pointer_server *server)
{
    net_cancel(&server->question);
    for (struct wait wait = {.peer = PRESENCE_NOBODY}; !server->has_stopped;)
        wait_step(&wait);
    free(server);
}

static bool is_on_this_host(const struct comm *comm, int rank)
{
    return job_local_rank_of(comm->group->members[rank]) >= 0;
}

static bool spans_hosts(const struct comm *comm)
{
    for (int rank = 0; rank < comm->size; rank++)
        if (!is_on_this_host(comm, rank))
            return true;
    return false;
}

int shared_pointer_open(struct shared_pointer *pointer, struct comm *comm)
{
    *pointer = (struct shared_pointer){.comm = comm};
    struct segment_name name = {0};
    int cause = comm->rank == 0 ? segment_offer(sizeof(int64_t), &name) : 0;
    bool has_offered = comm->rank == 0 && !cause;
    int error = collective_bcast_bytes(comm, &name, sizeof name, 0);
    if (!error && !cause && is_on_this_host(comm, 0))
        cause = segment_map(name, sizeof(int64_t), &pointer->memory);
    if (cause)
        error = error_set(MPI_ERR_IO, "cannot share a file pointer: %s", strerror(cause));
    error = verdict_reach(comm, error);
    if (has_offered)
        segment_withdraw(name);
    if (!error && comm->rank == 0 && spans_hosts(comm))
        pointer->server = start_server(pointer);
    return error;
}

void shared_pointer_close(struct shared_pointer *pointer)
{
    if (pointer->server)
        stop_server(pointer->server);
    if (counter_of(pointer))
        segment_unmap(pointer->memory);
}

int64_t shared_pointer_add(const struct shared_pointer *pointer, int64_t amount)
{
    if (counter_of(pointer))
        return atomic_fetch_add(counter_of(pointer), amount);
    /* The receive comes with the send, so that two threads cannot swap their answers. */
    int64_t before = 0;
    struct leg question = leg_of(pointer->comm, &amount, 0, TAG_QUESTION);
    struct leg answer = leg_of(pointer->comm, &before, 0, TAG_ANSWER);
    request_run(p2p_send_receive_request(&question, &answer), MPI_STATUS_IGNORE);
    return before;
}

void shared_pointer_set(const struct shared_pointer *pointer, int64_t value)
{
    atomic_store(counter_of(pointer), value);
}

int shared_pointer_add_in_order(const struct shared_pointer *pointer, int64_t amount,
                                int64_t *before)
{
    struct comm *comm = pointer->comm;
    int64_t *values = memory_zeroed(comm->size, sizeof *values);
    struct collective step = collective_describe_allgather(comm, &amount, values, sizeof amount);
    step.kind = COLL_GATHER;
    int error = collective_run(&step);
    for (int rank = 0; rank < comm->size && comm->rank == 0; rank++)
        values[rank] = shared_pointer_add(pointer, values[rank]);
    step = (struct collective){.kind = COLL_SCATTER,
                               .comm = comm,
                               .send = step.receive,
                               .receive.buffer = buffer_of_bytes(before, sizeof *before)};
    if (!error)
        error = collective_run(&step);
    free(values);
    return error;
}
