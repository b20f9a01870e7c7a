#pragma once

#include <time.h>

/* UCX creates a file in /dev/shm, fills it and only then unlinks it, so a rank that dies meanwhile
 * leaves megabytes behind. Removes such files of this user's from `since` on. */
void remove_leftover_shared_memory(time_t since);
