/* Check mode's eye on the origin's side of one-sided accesses. */
#pragma once

#include "rma/access.h"

/* Of an access that has started. `has_request` says that a request, not the window, completes it.
 */
COLD void origins_check(const struct access *access, bool has_request);

/* Before a call that completes the accesses to `rank`, which may be ALL_TARGETS. */
COLD void origins_release(const struct win *window, int rank);
