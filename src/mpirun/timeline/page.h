/* The timeline as one HTML file, with its data, style and script inside it. */
#pragma once

#include "mpirun/timeline/timeline.h"

#include <stdio.h>

void page_write(FILE *stream, const struct run *run, const struct timeline *timeline);
