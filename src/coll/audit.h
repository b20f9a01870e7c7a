/* Once a rank has made its last call on a communicator: reports the collectives that went
 * unmatched. */
#pragma once

#include "p2p/message.h"

void audit_board(struct comm *comm);

/* For a collective's message that nothing has received. */
COLD void audit_stray(const struct route *route);
