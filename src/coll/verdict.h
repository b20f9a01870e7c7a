/* How a collective call ends alike on all ranks: with the error of the lowest rank that has one. */
#pragma once

#include "coll/collective.h"

/* It starts zeroed. */
struct verdict {
    int vote, failed_rank;
    struct {
        int class;
        char text[MPI_MAX_ERROR_STRING];
    } error;
};

/* Keeps the first error, with its description. */
void verdict_note(struct verdict *verdict, int error);

/* All ranks run the first collective, and then the second if any has failed. */
struct collective verdict_poll(struct verdict *verdict, struct comm *comm);
bool verdict_any_failed(const struct verdict *verdict);
struct collective verdict_announce(struct verdict *verdict, struct comm *comm);

/* Runs those two. */
int verdict_settle(struct verdict *verdict, struct comm *comm);

/* Describes the error, if there is one, and returns it. */
int verdict_error(const struct verdict *verdict);

/* All of that at once. No rank returns before all have called. */
int verdict_reach(struct comm *comm, int error);

/* Likewise, after adding MPI_ERR_NOT_SAME if `value` differs from that of rank 0. */
int verdict_reach_on(struct comm *comm, int error, const char *name, int64_t value);
