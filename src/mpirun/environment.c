#include "mpirun/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* UCX reads these while it is being loaded, too early for the library to choose them. Networks
 * need the modules and the memory events, so they suit a one-host job only. */
static const char *const one_host_defaults[] = {
    "UCX_MEM_EVENTS=no",      /* patching libc costs up to 400 ms */
    "UCX_HANDLE_ERRORS=none", /* a crash stays the program's own */
    "UCX_DEBUG_SIGNO=0",      /* and so does SIGHUP */
    "UCX_VFS_ENABLE=n",       /* no monitoring thread */
};

/* The names under which programs and scripts written for other MPIs look for each number. */
static const struct {
    const char *name;
    size_t offset;
} rank_variables[] = {
    {"OMPI_COMM_WORLD_RANK", offsetof(struct rank_numbers, rank)},
    {"OMPI_COMM_WORLD_SIZE", offsetof(struct rank_numbers, size)},
    {"OMPI_COMM_WORLD_LOCAL_RANK", offsetof(struct rank_numbers, local_rank)},
    {"OMPI_COMM_WORLD_NODE_RANK", offsetof(struct rank_numbers, local_rank)},
    {"OMPI_COMM_WORLD_LOCAL_SIZE", offsetof(struct rank_numbers, local_size)},
    {"PMI_RANK", offsetof(struct rank_numbers, rank)},
    {"MPI_LOCALRANKID", offsetof(struct rank_numbers, local_rank)},
    {"MPI_LOCALNRANKS", offsetof(struct rank_numbers, local_size)},
    {"MV2_COMM_WORLD_LOCAL_RANK", offsetof(struct rank_numbers, local_rank)},
    {"MV2_COMM_WORLD_LOCAL_SIZE", offsetof(struct rank_numbers, local_size)},
};

struct strings environment_copy(void)
{
    struct strings environment = {0};
    for (char **variable = environ; *variable; variable++)
        strings_add(&environment, *variable);
    return environment;
}

static bool belongs_to_outer_job(const char *variable)
{
    return starts_with(variable, "PMIX_") && !starts_with(variable, "PMIX_MCA_") &&
           !starts_with(variable, "PMIX_INSTALL_PREFIX=");
}

struct strings environment_for_new_job(void)
{
    struct strings environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!belongs_to_outer_job(*variable))
            strings_add(&environment, *variable);
    return environment;
}

/* Takes a name, or a whole NAME=VALUE. */
static char **find(const struct strings *environment, const char *name)
{
    size_t length = strcspn(name, "=");
    for (size_t i = 0; i < environment->count; i++)
        if (strncmp(environment->items[i], name, length) == 0 &&
            environment->items[i][length] == '=')
            return &environment->items[i];
    return NULL;
}

const char *environment_get(const struct strings *environment, const char *name)
{
    char **variable = find(environment, name);
    return variable ? *variable + strlen(name) + 1 : NULL;
}

void environment_set(struct strings *environment, const char *variable)
{
    char **old = find(environment, variable);
    if (old) {
        free(*old);
        *old = text("%s", variable);
    } else {
        strings_add(environment, variable);
    }
}

void environment_set_default(struct strings *environment, const char *variable)
{
    if (!find(environment, variable))
        strings_add(environment, variable);
}

void environment_set_value(struct strings *environment, const char *name, const char *value)
{
    char *variable = text("%s=%s", name, value);
    environment_set(environment, variable);
    free(variable);
}

void environment_extend(struct strings *environment, const char *name, const char *first,
                        const char *last)
{
    const char *old = environment_get(environment, name);
    bool empty = !old || !*old; /* an empty item would stand for the working directory */
    char *value = text("%s%s%s%s%s", first, *first && !empty ? ":" : "", empty ? "" : old,
                       *last && (*first || !empty) ? ":" : "", last);
    environment_set_value(environment, name, value);
    free(value);
}

void environment_unset(struct strings *environment, const char *name)
{
    char **variable = find(environment, name);
    if (!variable)
        return;
    free(*variable);
    *variable = environment->items[--environment->count];
    environment->items[environment->count] = NULL;
}

void environment_set_all(struct strings *environment, const struct strings *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        environment_set(environment, variables->items[i]);
}

void environment_add_one_host_defaults(struct strings *environment, bool uses_cuda)
{
    /* Shared memory needs no module, and none has that name. CUDA's would start the driver. */
    environment_set_default(environment, uses_cuda ? "UCX_MODULES=cuda" : "UCX_MODULES=none");
    for (size_t i = 0; i < COUNT_OF(one_host_defaults); i++)
        environment_set_default(environment, one_host_defaults[i]);
}

void environment_set_rank(struct strings *environment, const struct rank_numbers *numbers)
{
    for (size_t i = 0; i < COUNT_OF(rank_variables); i++) {
        const int *number = (const int *)((const char *)numbers + rank_variables[i].offset);
        char *value = text("%d", *number);
        environment_set_value(environment, rank_variables[i].name, value);
        free(value);
    }
}
