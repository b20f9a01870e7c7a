/* The library's settings, which are environment variables. */
#pragma once

#include <stdio.h>

extern struct settings {
    bool shared_collectives;
    bool serial_enqueue;
    bool check;
    bool strict;
    int seed;
    bool watched; /* checked, or recorded for mpirun; the runtime sets it */
} settings;

/* A value that is not understood ends the job. */
void settings_load(void);
void settings_print(FILE *stream);
