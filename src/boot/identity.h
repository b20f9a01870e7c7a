/* What all ranks of a job must have in common: the library's version, and its settings. */
#pragma once

/* This rank's, as lines of text for the caller to free. Valid after settings_load(). */
char *identity_describe(void);

/* Ends the job, naming the first difference, unless `theirs` describes this rank too. */
void identity_require(int rank, const char *theirs);
