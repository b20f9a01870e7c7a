#include "coll/verdict.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "base/handle.h"

#define NOBODY INT_MAX

void verdict_note(struct verdict *verdict, int error)
{
    if (!error || verdict->error.class)
        return;
    verdict->error.class = error;
    snprintf(verdict->error.text, sizeof verdict->error.text, "%s", error_description());
}

struct collective verdict_poll(struct verdict *verdict, struct comm *comm)
{
    struct datatype *type = handle_object(MPI_INT);
    verdict->vote = verdict->error.class ? comm->rank : NOBODY;
    verdict->failed_rank = NOBODY;
    return (struct collective){.kind = COLL_ALLREDUCE,
                               .comm = comm,
                               .op = handle_object(MPI_MIN),
                               .send.buffer = {&verdict->vote, 1, type, NULL},
                               .receive.buffer = {&verdict->failed_rank, 1, type, NULL}};
}

bool verdict_any_failed(const struct verdict *verdict)
{
    return verdict->failed_rank != NOBODY;
}

struct collective verdict_announce(struct verdict *verdict, struct comm *comm)
{
    struct blocks error = {.buffer = buffer_of_bytes(&verdict->error, sizeof verdict->error)};
    return (struct collective){COLL_BCAST, verdict->failed_rank, comm, .send = error,
                               .receive = error};
}

int verdict_error(const struct verdict *verdict)
{
    if (!verdict->error.class)
        return MPI_SUCCESS;
    if (verdict->vote == verdict->failed_rank)
        return error_set(verdict->error.class, "%s", verdict->error.text);
    return error_set(verdict->error.class, "%s (on rank %d of the group)", verdict->error.text,
                     verdict->failed_rank);
}

int verdict_settle(struct verdict *verdict, struct comm *comm)
{
    struct collective step = verdict_poll(verdict, comm);
    int error = collective_run(&step);
    if (error || !verdict_any_failed(verdict))
        return error;
    step = verdict_announce(verdict, comm);
    return collective_run(&step);
}

int verdict_reach(struct comm *comm, int error)
{
    struct verdict verdict = {0};
    verdict_note(&verdict, error);
    error = verdict_settle(&verdict, comm);
    return error ? error : verdict_error(&verdict);
}

int verdict_reach_on(struct comm *comm, int error, const char *name, int64_t value)
{
    int64_t first = value;
    int mismatch = collective_bcast_bytes(comm, &first, sizeof first, 0);
    if (mismatch)
        return mismatch;
    if (!error && value != first)
        error = error_set(MPI_ERR_NOT_SAME, "%s = %" PRId64 ", but rank 0 gave %" PRId64, name,
                          value, first);
    return verdict_reach(comm, error);
}
