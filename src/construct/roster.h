/* What ranks tell each other to make a communicator, and the making of it from that. */
#pragma once

#include "comm/comm.h"

struct member {
    int64_t color; /* roster_select() uses it up */
    int key;
    int job_rank;
    int context;
    int local_context; /* for the local group of an intercommunicator */
};

struct roster {
    struct member *members;
    int count;
};

/* This rank's entry, with new contexts unless `color` is MPI_UNDEFINED. */
struct member member_enrol(int64_t color, int key, bool for_intercomm);

struct roster roster_new(int count);

/* Collective: the entries of the peers of `comm`, in rank order. Allocates even if it fails. */
int roster_gather(struct comm *comm, const struct member *self, struct roster *roster);

/* Keeps the members of one color, ordered by key and then as they were. */
void roster_select(struct roster *roster, int64_t color);

/*
 * Ends every construction: frees the rosters, and either makes the communicator or withdraws
 * `self`. `remote` is NULL for an intracommunicator. `*made` is NULL if a roster is empty, or if
 * `error`, which is then returned, is not MPI_SUCCESS.
 */
int roster_finish(int error, const struct member *self, struct roster *local, struct roster *remote,
                  struct comm **made);

/* Fails if a member that joins has no context. `roster` may be NULL. */
int roster_check_contexts(const struct roster *roster);
int roster_out_of_contexts(int job_rank);
