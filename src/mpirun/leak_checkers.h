/* Our libraries have harmless faults, which a checker must not show among the program's. */
#pragma once

#include "mpirun/util.h"

/* Tells valgrind and LeakSanitizer so. The user's own options for them come later, and win. */
void leak_checkers_excuse_libraries(struct strings *environment);
