#include "base/settings.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct settings settings;

/* Each is a switch or a number. */
static const struct setting {
    const char *name;
    bool *is_on;
    int *number;
    int by_default;
    const char *help;
} table[] = {
    {"MPI_LITE_CHECK", &settings.check, NULL, 0, "look for the mistakes that take time to find"},
    {"MPI_LITE_SEED", NULL, &settings.seed, 0,
     "check, and delay messages at random from this seed"},
    {"MPI_LITE_STRICT", &settings.strict, NULL, 0, "a warning makes the job fail"},
    {"MPI_LITE_SHARED_COLLECTIVES", &settings.shared_collectives, NULL, 1,
     "collectives within a host go through shared memory, not messages"},
    {"MPI_LITE_SERIAL_ENQUEUE", &settings.serial_enqueue, NULL, 0,
     "each enqueued operation waits for its CUDA stream"},
};

static int read_value(const struct setting *setting)
{
    const char *text = getenv(setting->name);
    if (!text || !*text)
        return setting->by_default;
    long value = text[strspn(text, "0123456789")] ? -1 : strtol(text, NULL, 10);
    if (setting->is_on && strcmp(text, "0") != 0 && strcmp(text, "1") != 0)
        error_fatal("%s is \"%s\", but must be 0 or 1", setting->name, text);
    if (value < 0 || value > INT_MAX)
        error_fatal("%s is \"%s\", but must be a number from 0 to %d", setting->name, text,
                    INT_MAX);
    return (int)value;
}

void settings_load(void)
{
    for (const struct setting *it = table; it < table + COUNT_OF(table); it++) {
        if (it->is_on)
            *it->is_on = read_value(it);
        else
            *it->number = read_value(it);
    }
    settings.check |= settings.seed != 0;
}

void settings_print(FILE *stream)
{
    for (const struct setting *it = table; it < table + COUNT_OF(table); it++)
        fprintf(stream, "%s=%d (%s)\n", it->name, it->is_on ? *it->is_on : *it->number, it->help);
}
