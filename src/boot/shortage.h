/* Says what a process has run out of, where the system and our dependencies only hint at it. */
#pragma once

/* For a message from strerror() or UCX: a sentence to append to it, or "" if nothing is short. */
const char *shortage_advice(const char *message);

/* The same for a failure that gave no cause: tries to get what start-up needs. */
const char *shortage_probe(void);

/* Only the quick part of that. It is for before PMIx starts, which crashes if it runs short. */
const char *shortage_probe_room(void);
