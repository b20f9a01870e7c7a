#include "stream/gpu_choice.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "boot/job.h"
#include "coll/verdict.h"
#include "cuda/context.h"
#include "cuda/placement.h"

struct choice {
    struct comm *comm;
    int *numbers; /* one from each rank, after gather_numbers() */
    int width;    /* the most devices that any rank sees */
    struct cuda_offer *mine, *all;
};

/* Also finds the first rank with the largest number. */
static int gather_numbers(struct choice *choice, int mine, int *largest)
{
    int error = collective_allgather_bytes(choice->comm, &mine, choice->numbers, sizeof mine);
    *largest = 0;
    for (int rank = 0; !error && rank < choice->comm->size; rank++)
        if (choice->numbers[rank] > choice->numbers[*largest])
            *largest = rank;
    return error;
}

/* If any rank has an error, all return that one. */
static int agree(struct choice *choice, int own_error)
{
    struct verdict verdict = {0};
    verdict_note(&verdict, own_error);
    int error = verdict_settle(&verdict, choice->comm);
    if (error || !verdict_any_failed(&verdict))
        return error;
    return error_set(verdict.error.class, "rank %d of %s can have no GPU: %s", verdict.failed_rank,
                     comm_label(choice->comm), verdict.error.text);
}

static int describe_devices(struct choice *choice)
{
    int count = 0, widest;
    int error = agree(choice, cuda_device_count(&count));
    if (!error)
        error = gather_numbers(choice, count, &widest);
    if (error)
        return error;
    choice->width = choice->numbers[widest];
    choice->mine = memory_zeroed(choice->width, sizeof *choice->mine);
    choice->all = memory_alloc(choice->comm->size, choice->width * sizeof *choice->all);
    for (int ordinal = 0; !error && ordinal < count; ordinal++) {
        struct cuda_offer *offer = &choice->mine[ordinal];
        error = cuda_device_describe(ordinal, &offer->device);
        offer->state =
            offer->device.mode == CU_COMPUTEMODE_PROHIBITED ? OFFER_PROHIBITED : OFFER_OPEN;
    }
    return agree(choice, error);
}

static int explain_shortage(const struct choice *choice, int neighbours)
{
    static const char *const reasons[] = {
        [OFFER_OPEN] = "exclusive and given to another rank (MPS would let them share)",
        [OFFER_PROHIBITED] = "prohibited",
        [OFFER_REFUSED] = "refusing a context (in another process's exclusive use, or full)",
    };
    char text[MPI_MAX_ERROR_STRING] = "";
    int used = 0;
    for (unsigned state = OFFER_OPEN; state < COUNT_OF(reasons); state++) {
        int count = 0;
        for (int ordinal = 0; ordinal < choice->width; ordinal++)
            count += choice->mine[ordinal].state == state;
        if (count)
            used += snprintf(text + used, sizeof text - used, ", %d %s %s", count,
                             count == 1 ? "is" : "are", reasons[state]);
    }
    return error_set(MPI_ERR_OTHER,
                     "its host has %d of the ranks, and of the devices that it sees%s", neighbours,
                     text);
}

/* Every rank of a host works out the same placement. */
static int place(struct choice *choice, int *ordinal)
{
    const struct comm *comm = choice->comm;
    size_t row = choice->width * sizeof *choice->mine;
    int error = collective_allgather_bytes(choice->comm, choice->mine, choice->all, (int64_t)row);
    if (error)
        return error;
    int neighbours = 0, own_place = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        if (rank == comm->rank)
            own_place = neighbours;
        if (job_local_rank_of(comm->group->members[rank]) >= 0)
            memmove(choice->all + neighbours++ * choice->width, choice->all + rank * choice->width,
                    row);
    }
    *ordinal = cuda_place(choice->all, choice->width, neighbours, own_place);
    return agree(choice,
                 *ordinal == NO_DEVICE ? explain_shortage(choice, neighbours) : MPI_SUCCESS);
}

/*
 * Only asking for a context shows that a device is another process's. After any refusal, all let
 * go and are placed anew without that offer, so the rounds come to an end.
 */
static int place_and_take(struct choice *choice, int *ordinal, cuda_context *context)
{
    for (;;) {
        int error = place(choice, ordinal);
        if (error)
            return error;
        bool refused = cuda_primary_context(*ordinal, context) != MPI_SUCCESS;
        int first;
        error = gather_numbers(choice, refused, &first);
        if (!error && !choice->numbers[first])
            return MPI_SUCCESS;
        if (refused)
            choice->mine[*ordinal].state = OFFER_REFUSED;
        else
            cuda_primary_release(*ordinal);
        if (error)
            return error;
    }
}

int gpu_choose(struct comm *comm, int *ordinal)
{
    struct choice choice = {comm, .numbers = memory_alloc(comm->size, sizeof(int))};
    cuda_context context;
    int chosen;
    int error = describe_devices(&choice);
    if (!error)
        error = place_and_take(&choice, &chosen, &context);
    if (!error) {
        error = agree(&choice, CUDA_CALL(cuCtxSetCurrent, context));
        if (error)
            cuda_primary_release(chosen);
        else
            *ordinal = chosen;
    }
    free(choice.numbers);
    free(choice.mine);
    free(choice.all);
    return error;
}
