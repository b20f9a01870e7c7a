/* What happens when a rank's process ends successfully. */
#pragma once

/*
 * While the library still runs, the rank then calls `finalize`, so that its messages arrive and its
 * peers finish. Under MPI_LITE_STRICT, a rank that has warned fails instead.
 */
void exit_watch(void (*finalize)(void));

/* The library has finished. */
void exit_unwatch(void);
