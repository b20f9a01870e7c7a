/* Warnings at MPI_Finalize, of what the program left undone. */
#pragma once

/* Requests that were never completed; and in check mode, objects that were never freed. */
void leftovers_warn_of_handles(void);

/* Once all messages have arrived. */
void leftovers_warn_of_messages(void);

/* The program has been given an error to handle, which may well leave things undone. */
void leftovers_excuse(void);
