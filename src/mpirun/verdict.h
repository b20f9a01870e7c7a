/* mpirun's last word on a job: why it failed, and where its ranks were if it was stopped. */
#pragma once

#include <sys/types.h>

#include "mpirun/util.h"

/* Tells the ranks of a one-host job, through their environment, where to leave their answers. */
void verdict_expect_answers(int rank_count, struct strings *environment);

/* Asks a rank where it is. `process` is 0 if it has exited. `otherwise` stands in for no answer. */
void verdict_ask(int rank, pid_t process, const char *otherwise);
bool verdict_has_answer(int rank);

/* NULL unless a rank has left one. */
const char *verdict_crash_report(void);

/* Adds the cause to the file of findings, and returns the text to print. */
char *verdict_deliver(const char *kind, char *cause);
