/* What reports call communicators and their ranks. */
#pragma once

#include "comm/comm.h"

struct name {
    char text[160];
};

/* "MPI_COMM_WORLD", or "the window made at halo.c:20". `comm` may be NULL. */
struct name comm_name(const struct comm *comm);

/* "rank 1", and off MPI_COMM_WORLD "rank 1 of rows (rank 5 of the job)". */
struct name peer_name(const struct comm *comm, int peer);
