#include "net/invitation.h"

#include <stdatomic.h>

#include "boot/host.h"
#include "boot/job.h"

#define PER_RANK 8
#define NONE 0 /* as a mask */

static struct invitation {
    _Atomic uint64_t tag, mask;
    atomic_bool is_awaited;
} (*invitations)[PER_RANK];

static unsigned unused = (1U << PER_RANK) - 1; /* a bit for each of this rank's */

void invitations_open(void)
{
    invitations = host_share(job.local_size * sizeof *invitations);
}

void invitation_post(struct ticket *ticket)
{
    if (!unused)
        return;
    int index = __builtin_ctz(unused);
    unused &= ~(1U << index);
    ticket->invitation = index + 1;
    struct invitation *invitation = &invitations[job.local_rank][index];
    atomic_store_explicit(&invitation->is_awaited, false, memory_order_relaxed);
    atomic_store_explicit(&invitation->tag, ticket->pending.tag, memory_order_relaxed);
    atomic_store_explicit(&invitation->mask, ticket->pending.mask, memory_order_release);
}

void net_announce_wait(const struct net_op *op)
{
    const struct ticket *ticket = op->request;
    if (ticket->invitation)
        atomic_store_explicit(&invitations[job.local_rank][ticket->invitation - 1].is_awaited, true,
                              memory_order_relaxed);
}

void invitation_withdraw(struct ticket *ticket)
{
    int index = ticket->invitation - 1;
    atomic_store_explicit(&invitations[job.local_rank][index].mask, NONE, memory_order_relaxed);
    unused |= 1U << index;
    ticket->invitation = 0;
}

bool invitation_accept(int local_rank, uint64_t tag, bool only_if_awaited)
{
    for (struct invitation *it = invitations[local_rank]; it < invitations[local_rank] + PER_RANK;
         it++) {
        uint64_t mask = atomic_load_explicit(&it->mask, memory_order_acquire);
        if (mask != NONE &&
            ((atomic_load_explicit(&it->tag, memory_order_relaxed) ^ tag) & mask) == 0 &&
            (!only_if_awaited || atomic_load_explicit(&it->is_awaited, memory_order_relaxed)) &&
            atomic_compare_exchange_strong(&it->mask, &mask, NONE))
            return true;
    }
    return false;
}
