/*
 * Operations in a job that is checked, recorded or both. Other jobs pay for these with the one test
 * of `settings.watched`. Legs go by value, so that those jobs can keep theirs in registers.
 */
#pragma once

#include "coll/collective.h"
#include "p2p/p2p.h"
#include "rma/access.h"

/* In place of the p2p_ and collective_ functions of the same names. */
int watched_send(struct leg leg, enum send_mode mode);
int watched_receive(struct leg leg, MPI_Status *status);
struct request *watched_send_request(struct leg leg, enum send_mode mode);
struct request *watched_receive_request(struct leg leg);
int watched_collective_run(const struct collective *call);
struct request *watched_collective_request(const struct collective *call);

/* Takes over any other transfer, with the arguments of checked_transfer(). */
struct request *watched_transfer(struct request *inner, const struct leg *send, bool copies,
                                 const struct leg *receive, bool blocks);

/* With the arguments of origins_check(). */
void watched_access(const struct access *access, bool has_request);
