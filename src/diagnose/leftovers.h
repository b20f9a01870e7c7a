/* Warnings at MPI_Finalize, of what the program left undone. */
#pragma once

#include "comm/comm.h"

/* Requests that were never completed; and in check mode, objects that were never freed. */
void leftovers_warn_of_handles(void);

/* Collectives whose messages nothing took, while their senders can still say what they called. */
void leftovers_report_collectives(struct comm *comm);

/* Once all messages have arrived. */
void leftovers_warn_of_messages(void);

/* The program has been given an error to handle, which may well leave things undone. */
void leftovers_excuse(void);
