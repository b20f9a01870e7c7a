/* Reports the error last described as a mistake of the program's, in its call at `site`. */
#pragma once

#include "base/site.h"

COLD _Noreturn void mistake_end_job(int class, struct site site);

/* Once for each source line. */
COLD void mistake_warn(int class, struct site site);
