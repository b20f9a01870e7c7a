/* Says what a process has run out of, where the system and our dependencies only hint at it. */
#pragma once

#include <stdbool.h>

/* For a message from strerror() or UCX: a sentence to append to it, or "" if nothing is short. */
const char *shortage_advice(const char *message);

/* The same for a failure that gave no cause: tries to get what start-up needs. */
const char *shortage_probe(void);

/* Whether the process can open the files that start-up needs. */
bool shortage_can_open_files(void);
