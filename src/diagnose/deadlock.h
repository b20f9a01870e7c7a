/* Ends the job once it has proof that no rank can go on. docs/architecture.md gives the argument.
 */
#pragma once

/* `own_threads` is how many of the process's threads belong to the library and what it uses. */
void deadlock_watch(int own_threads);

/* Of this process. */
int deadlock_count_threads(void);
