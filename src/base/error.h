/*
 * Errors travel as MPI error classes in return values. Whoever detects one describes it with
 * error_set(); api/ adds the rank and the call, and raises it.
 */
#pragma once

#include <mpi.h>

#include "base/finding.h"

/* Records the description for this thread, and yields `class`. */
#define error_set(class, ...) (error_describe(__VA_ARGS__), (class))

COLD PRINTF_LIKE(1) void error_describe(const char *format, ...);
const char *error_description(void);

/* These add to the error last described: another call that had a part in it, and what to try. */
COLD void error_cite(struct row row);
COLD void error_advise(const char *advice);

/* Adds those to `finding`. Returns whether there was advice. */
bool error_explain(struct finding *finding);

/* Ends the job, for failures that no caller could handle. */
[[noreturn]] COLD PRINTF_LIKE(1) void error_fatal(const char *format, ...);

/* Ends the job with `status`. If making the finding takes long, once_await_last_word() comes first.
 */
[[noreturn]] void error_end_job(int status, const struct finding *finding);

COLD PRINTF_LIKE(1) void error_warn(const char *format, ...);
COLD void error_warn_of(struct finding *finding);
bool error_has_warned(void);

/* "rank 3: ", or nothing while the rank is unknown. */
const char *error_rank_prefix(void);
void error_set_rank(int rank);

/* The hook reports `message` and ends every rank. If it returns, we report and exit ourselves. */
void error_set_fatal_hook(void (*hook)(int status, const char *message));
