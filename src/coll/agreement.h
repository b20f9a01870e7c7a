/*
 * In check mode, a collective begins with each rank telling every other what its call is. That
 * shows any mismatch with both sides, and makes the collective wait for all ranks, as it may.
 */
#pragma once

#include "coll/schedule.h"

struct agreement {
    struct collective exchange; /* to be run first */
    struct comm *comm;
    struct site site;
    struct call_label label;
    struct statement *out, *in;
    struct buffer expected[]; /* from each peer; without a type if nothing is */
};

/* Keeps nothing of `call`. */
struct agreement *agreement_new(const struct collective *call);
void agreement_free(void *agreement);

/* After the exchange. Reports what it finds itself, and returns MPI_SUCCESS for schedule_call(). */
int agreement_check(void *agreement);
