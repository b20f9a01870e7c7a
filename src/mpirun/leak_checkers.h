/* PMIx loses a few bytes in every rank. A leak checker must not show those among the program's. */
#pragma once

#include "mpirun/util.h"

/* Tells valgrind and LeakSanitizer so. The user's own options for them come later, and win. */
void leak_checkers_excuse_pmix(struct strings *environment);
