#include "base/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct settings settings;

static const struct {
    const char *name;
    bool *value;
    bool by_default;
    const char *help;
} switches[] = {
    {"MPI_LITE_SHARED_COLLECTIVES", &settings.shared_collectives, true,
     "collectives within a host go through shared memory, not messages"},
    {"MPI_LITE_SERIAL_ENQUEUE", &settings.serial_enqueue, false,
     "each enqueued operation waits for its CUDA stream"},
};

void settings_load(void)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const char *text = getenv(switches[i].name);
        if (!text || !*text)
            *switches[i].value = switches[i].by_default;
        else if (strcmp(text, "0") == 0 || strcmp(text, "1") == 0)
            *switches[i].value = *text == '1';
        else
            error_fatal("%s is \"%s\", but must be 0 or 1", switches[i].name, text);
    }
}

void settings_print(FILE *stream)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        fprintf(stream, "%s=%d (%s)\n", switches[i].name, *switches[i].value, switches[i].help);
}
