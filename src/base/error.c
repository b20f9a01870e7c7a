#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static _Thread_local char description[MPI_MAX_ERROR_STRING];
static char rank_prefix[32];
static void (*fatal_hook)(int status, const char *message);

void error_describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

const char *error_description(void)
{
    return description;
}

struct report {
    char text[1024];
};

static struct report compose(const char *severity, const char *format, va_list arguments)
{
    struct report report;
    int used = snprintf(report.text, sizeof report.text, "mpi-lite: %s%s", severity, rank_prefix);
    vsnprintf(report.text + used, sizeof report.text - used, format, arguments);
    return report;
}

void error_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct report report = compose("", format, arguments);
    va_end(arguments);
    error_end_job(ERROR_EXIT_STATUS, report.text);
}

void error_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s\n", compose("warning: ", format, arguments).text);
    va_end(arguments);
}

void error_end_job(int status, const char *message)
{
    /* Not fflush(NULL): that would wait for a thread which is blocked reading stdin. */
    fflush(stdout);
    if (fatal_hook)
        fatal_hook(status, message);
    fprintf(stderr, "%s\n", message);
    _exit(status);
}

const char *error_rank_prefix(void)
{
    return rank_prefix;
}

void error_set_rank(int rank)
{
    snprintf(rank_prefix, sizeof rank_prefix, "rank %d: ", rank);
}

void error_set_fatal_hook(void (*hook)(int status, const char *message))
{
    fatal_hook = hook;
}
