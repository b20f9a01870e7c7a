#include "cuda/kinds.h"

#include <string.h>

#include "cuda/driver.h"

#define KINDS_KEY "mpi_memory_alloc_kinds"
#define ASSERTED_KINDS_KEY "mpi_assert_memory_alloc_kinds"
#define HOST_KINDS "mpi,system"

/* It begins like the string that it stands for, so MPI_Alloc_mem can read it as it is. */
#define NOT_YET_KNOWN HOST_KINDS ",(cuda, if it is there)"

static const char *memory_kinds_supported(void)
{
    return cuda_start() == MPI_SUCCESS ? HOST_KINDS ",cuda" : HOST_KINDS;
}

struct info *memory_kinds_announce(struct info *info)
{
    info_set(info, KINDS_KEY, NOT_YET_KNOWN);
    return info;
}

const char *memory_kinds_reveal(const char *value)
{
    return value && strcmp(value, NOT_YET_KNOWN) == 0 ? memory_kinds_supported() : value;
}

int memory_kinds_ask_pinned(const struct info *hints, bool *pinned)
{
    static const struct {
        const char *name;
        bool pinned;
    } kinds[] = {
        {"system", false}, {"mpi", false},      {"mpi:alloc_mem", false},
        {"cuda", true},    {"cuda:host", true},
    };
    const char *key = info_get(hints, ASSERTED_KINDS_KEY) ? ASSERTED_KINDS_KEY : KINDS_KEY;
    const char *list = info_get(hints, key);
    *pinned = false;
    if (!list || !*list)
        return MPI_SUCCESS;
    for (const char *item = list; *(item += strspn(item, ", "));) {
        size_t length = strcspn(item, ", ");
        for (size_t i = 0; i < COUNT_OF(kinds); i++) {
            if (strlen(kinds[i].name) == length && strncmp(kinds[i].name, item, length) == 0) {
                *pinned = kinds[i].pinned;
                return MPI_SUCCESS;
            }
        }
        item += length;
    }
    return error_set(MPI_ERR_INFO_VALUE,
                     "%s = \"%s\", but only \"system\", \"mpi:alloc_mem\" and \"cuda:host\" memory "
                     "can be allocated",
                     key, list);
}
