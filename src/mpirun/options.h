/* mpirun's command line. */
#pragma once

#include "mpirun/binding.h"
#include "mpirun/hosts.h"
#include "mpirun/util.h"

enum {
    NO_RANK = -1
};

enum trace_format {
    TRACE_PAGE,
    TRACE_EVENTS,
    TRACE_FORMATS,
};

/* One program with its options: a part of the command line between colons. */
struct app {
    struct strings command;
    int rank_count;           /* 0 when not given */
    const char *directory;    /* NULL for mpirun's own */
    struct strings variables; /* NAME=VALUE */
    struct hosts hosts;       /* empty when not given: the first program's then apply */
    struct strings words;     /* the part as typed, less the options that only mpirun here needs */
};

struct options {
    struct app *apps;
    int app_count;
    struct strings variables; /* NAME=VALUE, for every program */
    struct strings exports;   /* patterns of names to carry to other hosts */
    int ranks_per_host;       /* 0 when not given */
    struct binding binding;
    double timeout; /* in seconds; 0 for none */
    bool tag_output;
    bool group_output;
    const char *output_directory;
    bool profile;
    const char *traces[TRACE_FORMATS]; /* the files to write; NULL for none */
    int debugged_rank;
    const char *runtime;
};

/* Ends the program on a mistake, and after --help or --version. The options that are settings of
 * the library go into mpirun's environment. */
void options_parse(struct options *options, char **words);

/* On another host: the seconds until the time limit of the mpirun that the user started, or 0. */
double options_time_left(void);
