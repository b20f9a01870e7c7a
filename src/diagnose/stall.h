/* One rank's account of the wait that it is stuck in. */
#pragma once

#include "base/site.h"
#include "progress/wait.h"

#define STALL_NOBODY (-1)

struct stall {
    struct row row;
    enum stall_kind {
        STALL_OTHER,
        STALL_RECEIVE,
        STALL_SEND,
        STALL_SMALL_SEND, /* which only check mode holds up */
        STALL_COLLECTIVE,
        STALL_FINALIZE,
    } kind;
    int awaited; /* a rank of the job, or STALL_NOBODY if there is no particular one */
    char hints[2][320];
};

/* This uses up the messages that wait at this rank. */
void stall_describe(const struct wait *wait, struct stall *stall);

/* Stands for the call of a rank that has returned from main() without MPI_Finalize. */
#define STALL_EXIT_CALL "exit"
