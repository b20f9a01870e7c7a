/*
 * A send whose data is in a parcel need not wait for the match. But if none ever did, programs that
 * rely on buffering would work here and hang elsewhere. So it completes early only if a receive has
 * been posted for it, which ranks announce in shared memory. A wrong guess just buffers a message.
 */
#pragma once

#include "net/ticket.h"

void invitations_open(void);

/* For a pending receive. A rank has room for only a few at a time. */
void invitation_post(struct ticket *ticket);
void invitation_withdraw(struct ticket *ticket);

/*
 * Whether that rank invites a message with this tag, with no wildcard among `named_bits`. Each
 * invitation serves once.
 */
bool invitation_accept(int local_rank, uint64_t tag, uint64_t named_bits);

/* Whether it does so and has polled since, so is likely to be waiting inside MPI. */
bool invitation_is_awaited(int local_rank, uint64_t tag);

/* Before a poll, if any are unannounced. */
extern unsigned invitations_unannounced;
void invitations_announce_wait(void);
