#include "boot/identity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/settings.h"
#include "config.h"

char *identity_describe(void)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (stream) {
        fputs(PACKAGE_STRING "\n", stream);
        settings_print(stream);
    }
    if (!stream || fclose(stream) != 0)
        error_fatal("out of memory: cannot list the settings");
    return text;
}

/* A setting's line ends with its help, in brackets. */
static int length_without_help(const char *line)
{
    const char *end = strchrnul(line, '\n'), *help = strstr(line, " (");
    return (int)((help && help < end ? help : end) - line);
}

void identity_require(int rank, const char *theirs)
{
    char *ours = identity_describe();
    size_t line = 0, at = 0;
    for (; ours[at] && ours[at] == theirs[at]; at++)
        if (ours[at] == '\n')
            line = at + 1;
    if (ours[at] != theirs[at])
        error_fatal("this rank has %.*s, but rank %d has %.*s. All ranks need the same version and "
                    "settings.",
                    length_without_help(ours + line), ours + line, rank,
                    length_without_help(theirs + line), theirs + line);
    free(ours);
}
