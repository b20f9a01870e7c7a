#include "io/hints.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "comm/spread.h"
#include "io/disk.h"

/* A file server wants few, large requests. */
#define REMOTE_WINDOW (4 * MIB)
#define MAX_WINDOW (1024 * MIB)

/* More would only queue for the file's lock, and each costs every rank a message a round. */
#define AGGREGATORS_PER_HOST 4

struct hints hints_default(const struct group *group, bool is_local)
{
    return (struct hints){is_local ? DISK_WINDOW : REMOTE_WINDOW,
                          MIN(group->size, spread_count_hosts(group) * AGGREGATORS_PER_HOST), true};
}

static int64_t number(const struct info *given, const char *key, int base, int64_t least,
                      int64_t otherwise)
{
    const char *text = info_get(given, key);
    if (!text)
        return otherwise;
    char *end;
    int64_t value = strtoll(text, &end, base);
    return end == text || *end || value < least ? otherwise : value;
}

void hints_take(struct hints *hints, const struct info *given, int ranks)
{
    int64_t window = number(given, "cb_buffer_size", 10, 1, hints->window);
    int64_t aggregators = number(given, "cb_nodes", 10, 1, hints->aggregators);
    hints->window = MIN(window, MAX_WINDOW);
    hints->aggregators = MIN(aggregators, ranks);
    const char *buffering = info_get(given, "collective_buffering");
    if (buffering && strcmp(buffering, hints->aggregates ? "false" : "true") == 0)
        hints->aggregates = !hints->aggregates;
}

void hints_report(const struct hints *hints, struct info *info)
{
    info_set(info, "collective_buffering", hints->aggregates ? "true" : "false");
    info_set_number(info, "cb_buffer_size", hints->window);
    info_set_number(info, "cb_nodes", hints->aggregators);
}

int hints_permissions(const struct info *given)
{
    return (int)(number(given, "file_perm", 8, 0, 0666) & 0777);
}
