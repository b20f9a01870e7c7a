/* Hands a job on several hosts to a runtime that can reach them: srun, prterun or orterun.
 *
 * The runtime is asked only to start a copy of mpirun for each rank, on that rank's host. The copy
 * gets the user's command line and starts the program, so that every option means the same under
 * every runtime, and no runtime or shell reads any text of the user's. */
#pragma once

#include "mpirun/layout.h"

[[noreturn]] void hand_over(const struct options *options, const struct layout *layout,
                            struct strings *environment);

/* If these arguments are those of such a copy, returns the command line they carry; else NULL. */
char **handed_over_command_line(char **arguments);
