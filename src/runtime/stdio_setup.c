#include <stdio.h>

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
