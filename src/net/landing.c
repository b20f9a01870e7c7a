#include "net/landing.h"

#include "base/yield.h"
#include "boot/host.h"
#include "datatype/staging.h"
#include "net/crate.h"
#include "net/worker.h"

bool landings_are_due;

static struct ticket *landings;
static struct ticket *loans[CRATES_PER_RANK];
static int loan_count;

void landing_begin(struct ticket *ticket, enum net_state state)
{
    ticket->outcome = state;
    ticket->next = landings;
    landings = ticket;
    landings_are_due = true;
}

void landing_lend(struct ticket *ticket)
{
    loans[loan_count++] = ticket;
    landings_are_due = true;
}

/* `idle` saves asking again about a context. */
static bool try_to_land(struct ticket *ticket, cuda_context *idle)
{
    if (ticket->pending.destination != NET_RECEIVING)
        return crate_take_back(ticket->crate);
    cuda_context context = ticket->op->buffer.gpu;
    if (context != *idle && !staging_is_idle(context))
        return false;
    *idle = context;
    if (ticket->crate)
        crate_let_go(ticket->crate);
    return true;
}

static void land_those_ready(void)
{
    cuda_context idle = NULL;
    for (struct ticket **link = &landings; *link;) {
        struct ticket *ticket = *link;
        if (try_to_land(ticket, &idle)) {
            *link = ticket->next;
            ticket->crate = NULL;
            ticket->op->state = ticket->outcome;
            worker.completions++;
            ticket_give_back(ticket);
        } else {
            link = &ticket->next;
        }
    }
}

/* A ticket that has been given back has no crate, and has not been taken again. */
static void end_loans(void)
{
    for (; loan_count > 0; loan_count--) {
        struct ticket *ticket = loans[loan_count - 1];
        if (ticket->crate && crate_keep_copy(ticket->crate)) {
            ticket_complete_early(ticket);
            worker.completions++;
        }
    }
}

void landings_finish(bool takes_messages)
{
    do {
        while (takes_messages && ucp_worker_progress(worker.ucp))
            continue;
        land_those_ready();
        if (landings && host.crowded)
            yield_core();
    } while (landings);
    if (takes_messages)
        end_loans();
    landings_are_due = loan_count > 0;
}
