/* mpirun's last word on a job: its exit status, and why it failed. */
#pragma once

#include <errno.h>

#include "mpirun/util.h"

extern struct verdict {
    bool has_failed; /* the status and the cause are set */
    int status;
    char *cause;         /* NULL if there is nothing to say */
    bool is_interrupted; /* from outside: nothing more is waited for at length */
} verdict;

/* A cause, in mpirun's own name. */
#define SAY(format, ...) text("%s: " format, program_invocation_short_name, __VA_ARGS__)

/* Keeps the first failure. Takes the cause. */
void verdict_record(int status, char *cause);

/* Adds the ranks' answers to the cause, and that to the file of findings. Only the first call does.
 */
void verdict_file(void);

void verdict_print(void);

/* Finishes the profile or the timeline, prints the cause, and exits. */
[[noreturn]] void verdict_deliver(void);
