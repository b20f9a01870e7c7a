/* The choice of algorithm. It depends only on what all ranks agree on, so all choose alike. */
#pragma once

#include "coll/algorithm.h"

/* How a communicator's ranks are placed. */
enum placement {
    ANYHOW,
    IN_TWO_GROUPS,
    IN_TIERS, /* several to a host */
    IN_TURNS, /* on a few crowded cores */
};

typedef bool call_predicate(const struct collective *call); /* NULL holds for all calls */

extern const struct choice {
    shared_algorithm *shared;
    call_predicate *fits_board;
    /* For collective_schedule(), which takes the first that applies. */
    struct rule {
        enum placement placement;
        message_algorithm *algorithm;
        call_predicate *suits;
    } rules[6];
} collective_choices[COLL_KINDS];

/* For a blocking call. NULL if it needs messages. */
static inline shared_algorithm *choose_for_board(const struct collective *call)
{
    const struct choice *choice = &collective_choices[call->kind];
    bool fits = call->comm->board && (!choice->fits_board || choice->fits_board(call));
    return fits ? choice->shared : NULL;
}
