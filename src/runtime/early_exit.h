/* A rank that ends successfully while the library still runs. */
#pragma once

#include <stdbool.h>

/* Such a rank runs `finalize`, so that its messages arrive and its peers finish. */
void early_exit_watch(void (*finalize)(void));
void early_exit_unwatch(void);

/*
 * Warns that the program did not make `missing_call`. Returns whether to wait for the other ranks,
 * in which case the job ends if they turn out to be waiting for this one.
 */
bool early_exit_warn(const char *missing_call);
