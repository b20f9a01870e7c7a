#include "mpirun/util.h"

#include "base/clock.h"
#include "boot/shortage.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *check_memory(void *memory)
{
    if (!memory) {
        fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
        exit(STATUS_LAUNCH_FAILED);
    }
    return memory;
}

static char *text_from(const char *format, va_list arguments)
{
    char *string;
    return check_memory(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

static void note_from(const char *format, va_list arguments)
{
    char *message = text_from(format, arguments);
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
    free(message);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_from(format, arguments);
    va_end(arguments);
}

void die(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    note_from(format, arguments);
    va_end(arguments);
    exit(status);
}

void die_of_errno(const char *action)
{
    die(STATUS_LAUNCH_FAILED, "cannot %s: %s%s", action, strerror(errno),
        shortage_advice(strerror(errno)));
}

int status_of_exec_error(int error)
{
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

void *allocate(size_t count, size_t size)
{
    return check_memory(calloc(count, size));
}

void *resize(void *memory, size_t count, size_t size)
{
    return check_memory(reallocarray(memory, count, size));
}

char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = text_from(format, arguments);
    va_end(arguments);
    return string;
}

bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

const char *end_of_line(const char *line, const char *end)
{
    const char *newline = memchr(line, '\n', end - line);
    return newline ? newline + 1 : end;
}

bool is_one_of(const char *word, const char *choices)
{
    for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
        length = strcspn(choices, " ");
        if (length == strlen(word) && strncasecmp(word, choices, length) == 0)
            return true;
    }
    return false;
}

bool parse_number(const char *string, int lowest, int highest, int *number)
{
    char *end;
    long value = strtol(string, &end, 10);
    if (!isdigit((unsigned char)string[0]) || *end || value < lowest || value > highest)
        return false;
    *number = (int)value;
    return true;
}

int parse_count(const char *string, int highest, const char *what)
{
    int count;
    if (!parse_number(string, 1, highest, &count))
        die(STATUS_USAGE, "%s takes a number from 1 to %d, not '%s'", what, highest, string);
    return count;
}

int64_t now_ms(void)
{
    return clock_nanoseconds() / MILLISECOND;
}

static void strings_take(struct strings *list, char *string)
{
    list->items = resize(list->items, list->count + 2, sizeof *list->items);
    list->items[list->count++] = string;
    list->items[list->count] = NULL;
}

void strings_add(struct strings *list, const char *string)
{
    strings_take(list, check_memory(strdup(string)));
}

void strings_addf(struct strings *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strings_take(list, text_from(format, arguments));
    va_end(arguments);
}

void strings_add_all(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

void strings_add_split(struct strings *list, const char *string, const char *separators)
{
    while (*(string += strspn(string, separators))) {
        size_t length = strcspn(string, separators);
        strings_take(list, check_memory(strndup(string, length)));
        string += length;
    }
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}
