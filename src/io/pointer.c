#include "io/pointer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "coll/verdict.h"
#include "net/remote.h"
#include "p2p/message.h"
#include "progress/progress.h"
#include "progress/wait.h"

#define TAG_ANSWER 0

/* It is an active message, since a receive from any source would slow every arrival at rank 0. */
struct question {
    const struct shared_pointer *pointer; /* rank 0's */
    int64_t amount;
    int64_t asker;
};

struct answer {
    struct answer *next;
    struct route route;
    struct net_op op; /* it has no buffer until it is sent */
    int64_t before;
};

/* For all files, oldest first. The task runs while there are any. */
static struct {
    struct task task;
    struct answer *first, *last;
} answers;

static _Atomic int64_t *counter_of(const struct shared_pointer *pointer)
{
    return (_Atomic int64_t *)pointer->memory.start;
}

static bool send_answers(struct task *)
{
    for (struct answer *answer; (answer = answers.first);) {
        if (!answer->op.buffer.type) {
            answer->op.buffer = buffer_of_bytes(&answer->before, sizeof answer->before);
            message_send(&answer->op, &answer->route, false);
        }
        if (answer->op.state == NET_PENDING)
            return false;
        answers.first = answer->next;
        free(answer);
    }
    return true;
}

static void on_question(const void *message, size_t size)
{
    struct question question;
    memcpy(&question, message, size);
    struct answer *answer = memory_alloc(1, sizeof *answer);
    *answer = (struct answer){
        .route = {question.pointer->comm, CHANNEL_USER, (int)question.asker, TAG_ANSWER},
        .before = atomic_fetch_add(counter_of(question.pointer), question.amount),
    };
    if (!answers.first) {
        answers.task.advance = send_answers;
        progress_add_task(&answers.task);
    }
    *(answers.first ? &answers.last->next : &answers.first) = answer;
    answers.last = answer;
}

/* Nothing waits between the receive and the question, so two threads cannot swap their answers. */
static int64_t ask(const struct shared_pointer *pointer, int64_t amount)
{
    struct comm *comm = pointer->comm;
    int64_t before = 0;
    struct question question = {pointer->original, amount, comm->rank};
    struct net_op asking = {.peer = PRESENCE_NOBODY};
    struct net_op answer = {.buffer = buffer_of_bytes(&before, sizeof before)};
    message_receive(&answer, &(struct route){comm, CHANNEL_USER, 0, TAG_ANSWER});
    remote_tell(&asking, comm->group->members[0], REMOTE_FILE_POINTER, &question, sizeof question);
    wait_for_op(&asking);
    wait_for_op(&answer);
    return before;
}

int shared_pointer_open(struct shared_pointer *pointer, struct comm *comm)
{
    struct {
        struct segment_name name;
        const struct shared_pointer *original;
    } offer = {.original = pointer};
    int cause = comm->rank == 0 ? segment_offer(sizeof(int64_t), &offer.name) : 0;
    bool has_offered = comm->rank == 0 && !cause;
    int error = collective_bcast_bytes(comm, &offer, sizeof offer, 0);
    *pointer = (struct shared_pointer){.comm = comm, .original = offer.original};
    if (!error && !cause && job_local_rank_of(comm->group->members[0]) >= 0)
        cause = segment_map(offer.name, sizeof(int64_t), &pointer->memory);
    if (cause)
        error = error_set(MPI_ERR_IO, "cannot share a file pointer: %s", strerror(cause));
    remote_listen(REMOTE_FILE_POINTER, on_question);
    error = verdict_reach(comm, error);
    if (has_offered)
        segment_withdraw(offer.name);
    return error;
}

void shared_pointer_close(const struct shared_pointer *pointer)
{
    segment_unmap(pointer->memory);
}

int64_t shared_pointer_add(const struct shared_pointer *pointer, int64_t amount)
{
    return counter_of(pointer) ? atomic_fetch_add(counter_of(pointer), amount)
                               : ask(pointer, amount);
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
