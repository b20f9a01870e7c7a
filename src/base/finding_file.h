/*
 * The JSON file of findings that MPI_LITE_REPORT names. Any process of the job adds to it, under a
 * lock, and leaves it a whole document. These do nothing if the variable is not set.
 */
#pragma once

#include "base/finding.h"

#define FINDING_FILE_VARIABLE "MPI_LITE_REPORT"

/* Starts it afresh. Returns false, with errno set, if it cannot be written. */
bool finding_file_create(void);

/* Of the errors, only the first is kept: it is the one that ends the job. */
void finding_file_add(const struct finding *finding);
