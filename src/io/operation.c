#include "io/operation.h"

#include <stdlib.h>

#include "base/memory.h"
#include "progress/presence.h"
#include "progress/status.h"

static struct operation *operation_of(const struct request *request)
{
    return CONTAINER_OF(request, struct operation, request);
}

/* False if it is not complete yet. */
static bool settle_awaited(struct operation *operation)
{
    struct request *awaited = operation->awaited;
    if (!awaited)
        return true;
    if (operation->blocks)
        request_wait(awaited);
    else if (!request_is_complete(awaited))
        return false;
    verdict_note(&operation->verdict, awaited->ops->result(awaited, MPI_STATUS_IGNORE));
    awaited->ops->destroy(awaited);
    operation->awaited = NULL;
    return true;
}

static bool advance(struct task *task)
{
    struct operation *operation = CONTAINER_OF(task, struct operation, task);
    while (operation->next) {
        if (!settle_awaited(operation))
            return false;
        operation_stage *stage = operation->next;
        operation->next = NULL;
        stage(operation);
    }
    payload_release(&operation->access.payload);
    datatype_release(operation->access.payload.buffer.type);
    operation->access.file->operations--;
    return true;
}

static int start(struct request *request)
{
    struct operation *operation = operation_of(request);
    datatype_retain(operation->access.payload.buffer.type);
    operation->access.file->operations++;
    if (!advance(&operation->task))
        progress_add_task(&operation->task);
    return MPI_SUCCESS;
}

static bool is_complete(const struct request *request)
{
    return !operation_of(request)->next;
}

static int result(struct request *request, MPI_Status *status)
{
    const struct operation *operation = operation_of(request);
    int error = verdict_error(&operation->verdict);
    status_fill(status, MPI_ANY_SOURCE, MPI_ANY_TAG, error ? 0 : operation->access.payload.done);
    return error;
}

/* An access that has begun is past cancelling, and completes as usual. */
static void cancel(struct request *)
{
}

static void destroy(struct request *request)
{
    comm_release(request->comm);
    free(operation_of(request));
}

struct operation *operation_new(size_t size, const struct file_access *access,
                                operation_stage *first)
{
    static const struct request_ops ops = {start, is_complete, result, cancel, destroy};
    struct operation *operation = memory_zeroed(1, size);
    operation->request = (struct request){
        .ops = &ops, .comm = comm_retain(access->file->comm), .peer = PRESENCE_NOBODY};
    operation->task.advance = advance;
    operation->access = *access;
    operation->next = first;
    return operation;
}

void operation_await(struct operation *operation, struct schedule *schedule, operation_stage *next)
{
    operation->next = next;
    operation->awaited = schedule_finish(schedule);
    request_start(operation->awaited);
}

void operation_await_collective(struct operation *operation, struct collective collective,
                                operation_stage *next)
{
    if (operation->blocks) {
        verdict_note(&operation->verdict, collective_run(&collective));
        operation->next = next;
        return;
    }
    struct schedule *schedule = schedule_new(operation->party);
    collective_schedule(schedule, &collective);
    operation_await(operation, schedule, next);
}

void operation_run_alone(struct operation *operation)
{
    verdict_note(&operation->verdict, access_run(&operation->access));
}

static void end(struct operation *)
{
}

static void announce(struct operation *operation)
{
    if (verdict_any_failed(&operation->verdict))
        operation_await_collective(
            operation, verdict_announce(&operation->verdict, operation->request.comm), end);
}

void operation_conclude(struct operation *operation)
{
    operation_await_collective(
        operation, verdict_poll(&operation->verdict, operation->request.comm), announce);
}

struct request *access_request(const struct file_access *access)
{
    return &operation_new(sizeof(struct operation), access, operation_run_alone)->request;
}
