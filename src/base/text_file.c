#include "base/text_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

char *text_file_line(const char *path, int number)
{
    struct stat status;
    bool is_regular = stat(path, &status) == 0 && S_ISREG(status.st_mode); /* a pipe would block */
    FILE *stream = is_regular ? fopen(path, "re") : NULL;
    if (!stream)
        return NULL;
    char *text = NULL;
    for (size_t capacity = 0; number > 0 && getline(&text, &capacity, stream) >= 0;)
        number--;
    fclose(stream);
    if (number == 0)
        return text;
    free(text);
    return NULL;
}
