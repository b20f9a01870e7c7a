#include "runtime/stdio_setup.h"

#include <signal.h>
#include <stdio.h>

#include "base/compiler.h"
#include "boot/job.h"

/*
 * A launcher gives us pipes, on which stdio would hold output back. Reading a line-buffered stdin
 * also flushes a prompt that has no newline. Done before main(), so the program can still choose.
 */
__attribute__((constructor)) static void buffer_by_line(void)
{
    if (!job_was_launched())
        return;
    setvbuf(stdout, NULL, _IOLBF, 0);
    setvbuf(stdin, NULL, _IOLBF, 0);
}

/* Not safe in a handler, but the process is lost anyway, and the last words often say why. */
static void flush_and_die(int signal_number)
{
    fflush_unlocked(stdout); // NOLINT(bugprone-signal-handler)
    raise(signal_number);
}

void stdio_flush_on_crash(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    const struct sigaction ours = {.sa_handler = flush_and_die, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction current;
        if (sigaction(crashes[i], NULL, &current) == 0 && current.sa_handler == SIG_DFL)
            sigaction(crashes[i], &ours, NULL);
    }
}
