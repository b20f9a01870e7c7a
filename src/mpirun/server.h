/* The PMIx server through which the ranks of a one-host job find each other. */
#pragma once

#include "mpirun/util.h"

/* What the server's thread tells mpirun. It is queued before the rank gets its answer, so it can
 * always be read by the time that rank has exited. */
struct server_event {
    enum {
        RANK_JOINED,
        RANK_FINALIZED,
        RANK_ABORTED
    } kind;
    int rank;
    int status;    /* RANK_ABORTED only */
    char *message; /* RANK_ABORTED only; the reader frees it */
};

/* Starts the server for a job whose rank r runs program app_of_rank[r]. Returns a descriptor that
 * is readable while events wait. The server keeps no files, so it needs no shutting down. */
int server_start(int size, const int *app_of_rank);

/* Sets the variables that lead a rank to the server. */
void server_set_variables(int rank, struct strings *environment);

bool server_next_event(struct server_event *event);
