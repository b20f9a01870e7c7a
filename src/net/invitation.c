#include "net/invitation.h"

#include <stdatomic.h>

#include "boot/host.h"
#include "boot/job.h"

#define PER_RANK 16
#define NONE 0 /* as a mask */

static struct invitation {
    _Atomic uint64_t tag, mask;
    atomic_bool is_awaited;
} (*invitations)[PER_RANK];

static unsigned unused = (1U << PER_RANK) - 1; /* a bit for each of this rank's */

unsigned invitations_unannounced;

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
    invitations_unannounced |= 1U << index;
    ticket->invitation = index + 1;
    struct invitation *invitation = &invitations[job.local_rank][index];
    atomic_store_explicit(&invitation->is_awaited, false, memory_order_relaxed);
    atomic_store_explicit(&invitation->tag, ticket->pending.tag, memory_order_relaxed);
    atomic_store_explicit(&invitation->mask, ticket->pending.mask, memory_order_release);
}

void invitations_announce_wait(void)
{
    for (; invitations_unannounced; invitations_unannounced &= invitations_unannounced - 1)
        atomic_store_explicit(
            &invitations[job.local_rank][__builtin_ctz(invitations_unannounced)].is_awaited, true,
            memory_order_relaxed);
}

void invitation_withdraw(struct ticket *ticket)
{
    int index = ticket->invitation - 1;
    atomic_store_explicit(&invitations[job.local_rank][index].mask, NONE, memory_order_relaxed);
    unused |= 1U << index;
    ticket->invitation = 0;
}

/* Its mask if it is for this tag, and otherwise NONE. */
static uint64_t mask_if_for(const struct invitation *invitation, uint64_t tag)
{
    uint64_t mask = atomic_load_explicit(&invitation->mask, memory_order_acquire);
    return (atomic_load_explicit(&invitation->tag, memory_order_relaxed) ^ tag) & mask ? NONE
                                                                                       : mask;
}

bool invitation_accept(int local_rank, uint64_t tag, uint64_t named_bits)
{
    for (int i = 0; i < PER_RANK; i++) {
        struct invitation *invitation = &invitations[local_rank][i];
        uint64_t mask = mask_if_for(invitation, tag);
        if (mask != NONE && (mask & named_bits) == named_bits &&
            atomic_compare_exchange_strong(&invitation->mask, &mask, NONE))
            return true;
    }
    return false;
}

bool invitation_is_awaited(int local_rank, uint64_t tag)
{
    for (int i = 0; i < PER_RANK; i++) {
        const struct invitation *invitation = &invitations[local_rank][i];
        if (mask_if_for(invitation, tag) != NONE &&
            atomic_load_explicit(&invitation->is_awaited, memory_order_relaxed))
            return true;
    }
    return false;
}
