/* The text of --profile, which fits one screen whatever the number of ranks. */
#pragma once

#include "mpirun/timeline/run.h"

#include <stdio.h>

void profile_write(FILE *stream, const struct run *run);
