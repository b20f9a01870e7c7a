/*
 * A ticket stands for a pending send or receive, and UCX's request for it lies just in front.
 * Recycling these costs less than UCX's own pool, and lets us list what is pending.
 */
#pragma once

#include "net/net.h"

struct ticket {
    struct net_op *op; /* NULL in a spare one */
    struct net_pending pending;
    struct net_watch *watch; /* NULL in most */
    int invitation;          /* likewise 0; see net/invitation.h */
    struct crate *crate;     /* likewise NULL; these two are for net/landing.h */
    enum net_state outcome;
    struct ticket *next, *next_made;
};

extern struct ticket *ticket_spares;
extern int64_t tickets_out;

void tickets_open(void);
void tickets_close(void);

COLD void ticket_make_spare(void);
void ticket_fire_watch(struct ticket *ticket);

/* The send is done, though its ticket stays out until the match. */
void ticket_complete_early(struct ticket *ticket);

/* The one that ticket_take() will return. */
static inline struct ticket *ticket_next(void)
{
    if (unlikely(!ticket_spares))
        ticket_make_spare();
    return ticket_spares;
}

static inline struct ticket *ticket_take(struct net_op *op, uint64_t tag, uint64_t mask,
                                         int destination)
{
    struct ticket *ticket = ticket_next();
    ticket_spares = ticket->next;
    tickets_out++;
    ticket->op = op;
    ticket->pending.tag = tag;
    ticket->pending.mask = mask;
    ticket->pending.destination = destination;
    return ticket;
}

static inline void ticket_give_back(struct ticket *ticket)
{
    if (unlikely(ticket->watch))
        ticket_fire_watch(ticket);
    ticket->op = NULL;
    ticket->next = ticket_spares;
    ticket_spares = ticket;
    tickets_out--;
}
