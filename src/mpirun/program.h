/* Finding the programs that mpirun starts. */
#pragma once

#include "mpirun/util.h"

/* Finds a tool of mpirun's own in PATH, as a shell would. Returns NULL if there is none. */
char *program_find_tool(const char *name);

/* Finds a user's program, in the directory where it will start (NULL for the current one) and then
 * along the search path, and returns its path from that directory. Ends mpirun if the program is
 * missing, cannot be run or belongs to another MPI. `place` follows its name in the message. */
char *program_find(const char *name, const char *directory, const char *search_path,
                   const char *place);

/* Adds the absolute path of a program installed beside mpirun. */
void program_add_sibling(struct strings *command, const char *name);
