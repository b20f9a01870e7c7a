/* The environments that ranks start with, as lists of NAME=VALUE. */
#pragma once

#include "mpirun/util.h"

struct rank_numbers {
    int rank, size, local_rank, local_size;
};

/* A copy of mpirun's own. */
struct strings environment_copy(void);

/* The same, less what would tie a rank to the job inside which mpirun itself runs. */
struct strings environment_for_new_job(void);

const char *environment_get(const struct strings *environment, const char *name);
void environment_set(struct strings *environment, const char *variable);
void environment_set_default(struct strings *environment, const char *variable);
void environment_set_value(struct strings *environment, const char *name, const char *value);
void environment_unset(struct strings *environment, const char *name);
void environment_set_all(struct strings *environment, const struct strings *variables);

/* Adds to each end of a list that colons separate; "" adds nothing. */
void environment_extend(struct strings *environment, const char *name, const char *first,
                        const char *last);

void environment_add_one_host_defaults(struct strings *environment, bool uses_cuda);
void environment_set_rank(struct strings *environment, const struct rank_numbers *numbers);
