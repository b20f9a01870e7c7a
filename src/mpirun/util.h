/* Messages, allocation and string lists, for mpirun and mpicc. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/finding.h"

/* The programs' own exit statuses, beside the library's. From 124 up they follow timeout(1) and the
 * shell. */
enum {
    STATUS_USAGE = 2,
    STATUS_TIMED_OUT = 124,
    STATUS_LAUNCH_FAILED = 125,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNALLED = 128,
};

/* One line on stderr, after the program's name. */
void note(const char *format, ...) PRINTF_LIKE(1);
[[noreturn]] void die(int status, const char *format, ...) PRINTF_LIKE(2);
[[noreturn]] void die_of_errno(const char *action);

/* Ends the program, naming the action and errno, if a system call returned a negative result. */
static inline int must(int result, const char *action)
{
    if (result < 0)
        die_of_errno(action);
    return result;
}

/* The status for a program that exec refused with this errno. */
int status_of_exec_error(int error);

/* These never return NULL: the program ends when memory runs out. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *resize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *text(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

bool starts_with(const char *string, const char *prefix);

/* Just past the next newline, or `end` if there is none before it. */
const char *end_of_line(const char *line, const char *end);

/* Whether the word, in any case, is among the space-separated choices. */
bool is_one_of(const char *word, const char *choices);

/* Reads a whole string of decimal digits, and nothing else, that lies within the bounds. */
bool parse_number(const char *string, int lowest, int highest, int *number);

/* Reads a number from 1 to highest, or ends the program with a message about `what`. */
int parse_count(const char *string, int highest, const char *what);

int64_t now_ms(void);

/* A list that owns copies of its strings. Once it has any, items ends with NULL, as exec wants. */
struct strings {
    char **items;
    size_t count;
};

void strings_add(struct strings *list, const char *string);
void strings_addf(struct strings *list, const char *format, ...) PRINTF_LIKE(2);
void strings_add_all(struct strings *list, const struct strings *more);
void strings_add_split(struct strings *list, const char *string, const char *separators);
void strings_free(struct strings *list);
