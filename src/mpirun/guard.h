/* The signals that mpirun answers, and its defence against SIGKILL. */
#pragma once

#include <signal.h>

/* What the process that supervises the job receives when the mpirun that the user sees dies. */
#define GUARD_LOST_SIGNAL SIGRTMIN

/* Blocks the signals that mpirun answers, and returns them. Call before starting any thread. */
sigset_t guard_block_signals(void);

/* Returns in a child process. The original stays behind to pass signals down and the exit status
 * up, so that even after SIGKILL someone is left to end the ranks and whatever they started. */
void guard_fork(void);
