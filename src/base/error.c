#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/finding_file.h"
#include "base/once.h"

#define SPEAKER "mpi-lite"

static thread_local struct {
    char description[MPI_MAX_ERROR_STRING];
    const char *advice;
    size_t cited_count;
    struct row cited[2];
} last;

static char rank_prefix[32];
static void (*fatal_hook)(int status, const char *message);
static atomic_bool has_warned;

void error_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last.description, sizeof last.description, format, arguments);
    va_end(arguments);
    last.advice = NULL;
    last.cited_count = 0;
}

const char *error_description(void)
{
    return last.description;
}

void error_cite(struct row row)
{
    if (last.cited_count < COUNT_OF(last.cited))
        last.cited[last.cited_count++] = row;
}

void error_advise(const char *advice)
{
    last.advice = advice;
}

bool error_explain(struct finding *finding)
{
    for (size_t i = 0; i < last.cited_count; i++)
        finding_add(finding, &last.cited[i]);
    if (last.advice)
        finding_note(finding, "%s", last.advice);
    return last.advice;
}

static void compose(struct finding *finding, const char *format, va_list arguments)
{
    char text[sizeof finding->headline];
    vsnprintf(text, sizeof text, format, arguments);
    finding_begin(finding, "system", "%s%s", rank_prefix, text);
}

void error_fatal(const char *format, ...)
{
    struct finding finding;
    va_list arguments;
    va_start(arguments, format);
    compose(&finding, format, arguments);
    va_end(arguments);
    error_end_job(STATUS_MPI_ERROR, &finding);
}

void error_warn(const char *format, ...)
{
    struct finding finding;
    va_list arguments;
    va_start(arguments, format);
    compose(&finding, format, arguments);
    va_end(arguments);
    error_warn_of(&finding);
}

/* In one write, and past whatever buffer the program has given to stderr. */
static void print(const char *text)
{
    dprintf(STDERR_FILENO, "%s\n", text);
}

void error_warn_of(struct finding *finding)
{
    char text[FINDING_TEXT_SIZE];
    finding->is_warning = true;
    has_warned = true;
    finding_print(finding, SPEAKER, text);
    print(text);
    finding_file_add(finding);
}

bool error_has_warned(void)
{
    return has_warned;
}

void error_end_job(int status, const struct finding *finding)
{
    /* Not fflush(NULL): that would wait for a thread which is blocked reading stdin. */
    fflush(stdout);
    if (!once_await_last_word())
        _exit(status);
    char text[FINDING_TEXT_SIZE];
    finding_print(finding, SPEAKER, text);
    finding_file_add(finding);
    if (fatal_hook)
        fatal_hook(status, text);
    print(text);
    _exit(status);
}

const char *error_rank_prefix(void)
{
    return rank_prefix;
}

void error_set_rank(int rank)
{
    snprintf(rank_prefix, sizeof rank_prefix, "rank %d: ", rank);
    site_rank = rank;
}

void error_set_fatal_hook(void (*hook)(int status, const char *message))
{
    fatal_hook = hook;
}
