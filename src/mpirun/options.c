#include "mpirun/options.h"

#include "base/finding_file.h"
#include "config.h"
#include "mpirun/program.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* When the job reaches its time limit, on the one clock that hosts share. */
#define DEADLINE_VARIABLE "MPI_LITE_DEADLINE"

enum option_id {
    RANKS,
    WDIR,
    EXPORT,
    GENV,
    ENV,
    TIMEOUT,
    CHECK,
    SEED,
    STRICT,
    REPORT,
    PROFILE,
    TRACE,
    TAG_OUTPUT,
    GROUP_OUTPUT,
    OUTPUT_DIR,
    BIND_TO,
    MAP_BY,
    REPORT_BINDINGS,
    HOST,
    HOSTFILE,
    PPN,
    RUNTIME,
    GDB,
    PRINT_CONFIG,
    MCA,
    ALWAYS_SO,
    SHOW_VERSION,
    HELP,
};

/* Any name may be typed with one dash or two. The help shows the first. */
static const struct option {
    const char *names;
    const char *operand;
    const char *help;
    bool stays_here; /* not passed on to other hosts */
} table[] = {
    [RANKS] = {"-n -np -c", "N", "start N ranks (default: one for each CPU or slot)", false},
    [WDIR] = {"--wdir -wd", "DIR", "start the program in DIR", false},
    [EXPORT] = {"-x", "NAME[=VALUE]", "pass a variable to every rank", false},
    [GENV] = {"-genv", "NAME VALUE", "set a variable for every rank", false},
    [ENV] = {"-env", "NAME VALUE", "set a variable for this program's ranks", false},
    [TIMEOUT] = {"--timeout", "SECONDS", "end the job after this long, with status 124", true},
    [CHECK] = {"--check", NULL, "look for more mistakes, at some cost in time", true},
    [SEED] = {"--seed", "N", "check, and shuffle the timing of messages", true},
    [STRICT] = {"--strict", NULL, "fail with status 72 after any warning", true},
    [REPORT] = {"--report", "FILE", "also write errors and warnings to FILE, as JSON", true},
    [PROFILE] = {"--profile", NULL, "show where the ranks' time went, at the end", true},
    [TRACE] = {"--trace", "FILE", "write a timeline to FILE.html, or FILE.json for Perfetto", true},
    [TAG_OUTPUT] = {"--tag-output -prepend-rank -l", NULL, "start each line with its rank", false},
    [GROUP_OUTPUT] = {"--group-output", NULL, "print the ranks' output in rank order", false},
    [OUTPUT_DIR] = {"--output-dir --output-filename", "DIR", "write DIR/RANK.out and DIR/RANK.err",
                    false},
    [BIND_TO] = {"--bind-to", "OBJECT", "bind each rank to a core, package, ... (default: none)",
                 false},
    [MAP_BY] = {"--map-by", "OBJECT", "deal the ranks out by node, package, core, ...", false},
    [REPORT_BINDINGS] = {"--report-bindings", NULL, "print each rank's CPUs", false},
    [HOST] = {"--host -hosts -H", "A[:N],B[:N]", "run on these hosts", true},
    [HOSTFILE] = {"--hostfile -machinefile -f", "FILE", "run on the hosts in FILE", true},
    [PPN] = {"-ppn --npernode -perhost -N", "N", "put N ranks on each host in turn", false},
    [RUNTIME] = {"--runtime", "PROGRAM", "reach the hosts with srun, prterun or orterun", true},
    [GDB] = {"--gdb", "RANK", "run one rank under gdb, on the terminal", true},
    [PRINT_CONFIG] = {"--print-config", NULL, "show the versions, transports and settings", false},
    [MCA] = {"--mca --gmca --omca --prtemca --pmixmca", "NAME VALUE", NULL, true},
    [ALWAYS_SO] = {"--oversubscribe --allow-run-as-root --use-hwthread-cpus -genvall -envall", NULL,
                   NULL, true},
    [SHOW_VERSION] = {"--version -V", NULL, "show the version", true},
    [HELP] = {"--help -h", NULL, "show this help", true},
};

struct parser {
    struct options *options;
    struct app *app;
    char **next;          /* the next word to read */
    const char *option;   /* the current option, as typed */
    const char *attached; /* the operand in --option=OPERAND or -n4, until it is taken */
    bool noted_mca;
    bool print_config;
};

[[noreturn]] static void print_help(void)
{
    printf("Usage: %s [OPTION...] PROGRAM [ARGUMENT...] [: [OPTION...] PROGRAM ...]\n"
           "Starts the ranks of an MPI job.\n\n",
           program_invocation_short_name);
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        int length = (int)strcspn(option->names, " ");
        if (option->help)
            printf("  %.*s %-*s %s\n", length, option->names, 20 - length,
                   option->operand ? option->operand : "", option->help);
    }
    puts("\nSee mpirun(1) for the details, and for the other MPIs' spellings that work too.");
    exit(EXIT_SUCCESS);
}

static const char *without_dashes(const char *word)
{
    return word + strspn(word, "-");
}

static size_t edit_distance(const char *typed, size_t typed_length, const char *name)
{
    size_t length = strlen(name), *row = allocate(length + 1, sizeof *row);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; i < typed_length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (typed[i] != name[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replace, MIN(row[j], row[j - 1]) + 1);
        }
    }
    size_t distance = row[length];
    free(row);
    return distance;
}

/* Finds the option that the first `length` characters of the name spell, or suggests one. */
static enum option_id find_option(const char *word, const char *name, size_t length)
{
    char *nearest = NULL;
    size_t least = SIZE_MAX;
    for (size_t id = 0; id < COUNT_OF(table) && least > 0; id++) {
        struct strings names = {0};
        strings_add_split(&names, table[id].names, " ");
        for (size_t i = 0; i < names.count; i++) {
            const char *known = without_dashes(names.items[i]);
            size_t distance = edit_distance(name, length, known);
            if (distance > 1 && length > 2 && strncmp(name, known, length) == 0)
                distance = 1; /* an abbreviation */
            if (distance < least) {
                least = distance;
                free(nearest);
                nearest = text("%s", names.items[i]);
            }
        }
        strings_free(&names);
        if (least == 0) {
            free(nearest);
            return id;
        }
    }
    die(STATUS_USAGE, "unknown option %s; did you mean %s?", word, nearest);
}

static enum option_id read_option(struct parser *parser)
{
    parser->option = *parser->next++;
    const char *name = without_dashes(parser->option);
    size_t letters = starts_with(name, "np") ? 2 : starts_with(name, "n");
    if (letters && isdigit((unsigned char)name[letters])) {
        parser->attached = name + letters;
        return RANKS;
    }
    size_t length = strcspn(name, "=");
    parser->attached = name[length] ? name + length + 1 : NULL;
    return find_option(parser->option, name, length);
}

static const char *take_operand(struct parser *parser, enum option_id id)
{
    const char *operand = parser->attached ? parser->attached : *parser->next;
    if (!operand)
        die(STATUS_USAGE, "%s needs %s after it", parser->option, table[id].operand);
    parser->next += !parser->attached;
    parser->attached = NULL;
    return operand;
}

static void add_variable(struct parser *parser, enum option_id id, const char *operand)
{
    struct options *options = parser->options;
    struct strings *variables = id == ENV ? &parser->app->variables : &options->variables;
    if (strcspn(operand, "=") == 0)
        die(STATUS_USAGE, "%s: '%s' does not name a variable", parser->option, operand);
    if (strchr(operand, '='))
        strings_add(variables, operand);
    else if (id == EXPORT)
        strings_add(&options->exports, operand);
    else
        strings_addf(variables, "%s=%s", operand, take_operand(parser, id));
}

static double parse_seconds(const char *word, const char *what)
{
    char *end;
    double seconds = strtod(word, &end);
    if (end == word || *end || !(seconds >= 0 && seconds <= INT_MAX))
        die(STATUS_USAGE, "%s takes a number of seconds, not '%s'", what, word);
    return seconds;
}

static void ignore_mca(struct parser *parser)
{
    take_operand(parser, MCA);
    if (!parser->noted_mca)
        note("ignoring %s: mpi-lite has no MCA parameters", parser->option);
    parser->noted_mca = true;
}

/* By its absolute path, since the ranks may start or go elsewhere. */
static void begin_report(const char *path)
{
    setenv(FINDING_FILE_VARIABLE, path, true);
    char *absolute = *path && finding_file_create() ? realpath(path, NULL) : NULL;
    if (!absolute)
        die(STATUS_USAGE, "--report: cannot write '%s': %s", path,
            strerror(*path ? errno : ENOENT));
    setenv(FINDING_FILE_VARIABLE, absolute, true);
    free(absolute);
}

/* Insisting on the ending also keeps `--trace PROGRAM` from overwriting the program. */
static enum trace_format format_of_trace(const char *path)
{
    const char *ending = strrchr(path, '.');
    if (!ending || !is_one_of(ending, ".html .htm .json"))
        die(STATUS_USAGE, "--trace takes a file whose name ends in .html or .json, not '%s'", path);
    return is_one_of(ending, ".json") ? TRACE_EVENTS : TRACE_PAGE;
}

static void apply_option(struct parser *parser, enum option_id id)
{
    struct options *options = parser->options;
    struct app *app = parser->app;
    if (parser->attached && !table[id].operand)
        die(STATUS_USAGE, "%s: this option takes no value", parser->option);
    const char *operand = table[id].operand ? take_operand(parser, id) : "";
    switch (id) {
    case RANKS:
        app->rank_count = parse_count(operand, MAX_RANKS, "-n");
        break;
    case WDIR:
        app->directory = operand;
        break;
    case EXPORT:
    case GENV:
    case ENV:
        add_variable(parser, id, operand);
        break;
    case TIMEOUT:
        options->timeout = parse_seconds(operand, "--timeout");
        break;
    case CHECK:
        setenv("MPI_LITE_CHECK", "1", true);
        break;
    case SEED:
        parse_count(operand, INT_MAX, "--seed");
        setenv("MPI_LITE_SEED", operand, true);
        break;
    case STRICT:
        setenv("MPI_LITE_STRICT", "1", true);
        break;
    case REPORT:
        begin_report(operand);
        break;
    case PROFILE:
        options->profile = true;
        break;
    case TRACE:
        options->traces[format_of_trace(operand)] = operand;
        break;
    case TAG_OUTPUT:
        options->tag_output = true;
        break;
    case GROUP_OUTPUT:
        options->group_output = true;
        break;
    case OUTPUT_DIR:
        options->output_directory = operand;
        break;
    case BIND_TO:
        binding_parse_bind_to(&options->binding, operand);
        break;
    case MAP_BY:
        binding_parse_map_by(&options->binding, operand);
        break;
    case REPORT_BINDINGS:
        options->binding.report = true;
        break;
    case HOST:
        hosts_add_list(&app->hosts, operand);
        break;
    case HOSTFILE:
        hosts_add_file(&app->hosts, operand);
        break;
    case PPN:
        options->ranks_per_host = parse_count(operand, MAX_RANKS_PER_HOST, "-ppn");
        break;
    case RUNTIME:
        options->runtime = operand;
        break;
    case GDB:
        if (!parse_number(operand, 0, MAX_RANKS, &options->debugged_rank))
            die(STATUS_USAGE, "--gdb takes the rank to debug, not '%s'", operand);
        break;
    case PRINT_CONFIG:
        parser->print_config = true;
        break;
    case MCA:
        ignore_mca(parser);
        break;
    case ALWAYS_SO:
        break;
    case SHOW_VERSION:
        printf("%s (" PACKAGE_NAME ") " PACKAGE_VERSION "\n", program_invocation_short_name);
        exit(EXIT_SUCCESS);
    case HELP:
        print_help();
    }
}

static bool next_is(const struct parser *parser, const char *word)
{
    return *parser->next && strcmp(*parser->next, word) == 0;
}

static void keep_words(struct parser *parser, char **first)
{
    for (char **word = first; word < parser->next; word++)
        strings_add(&parser->app->words, *word);
}

/* After "--" every word belongs to the program, colons included. */
static void parse_command(struct parser *parser)
{
    char **first = parser->next;
    bool literal = next_is(parser, "--");
    for (parser->next += literal; *parser->next && (literal || !next_is(parser, ":"));)
        strings_add(&parser->app->command, *parser->next++);
    keep_words(parser, first);
}

static void parse_app(struct parser *parser)
{
    struct options *options = parser->options;
    options->apps = resize(options->apps, options->app_count + 1, sizeof *options->apps);
    struct app *app = parser->app = &options->apps[options->app_count++];
    *app = (struct app){0};
    while (*parser->next && **parser->next == '-' && !next_is(parser, "--")) {
        char **first = parser->next;
        enum option_id id = read_option(parser);
        apply_option(parser, id);
        if (!table[id].stays_here)
            keep_words(parser, first);
    }
    parse_command(parser);
    if (parser->print_config) {
        strings_free(&app->command);
        program_add_sibling(&app->command, "mpi-lite-info");
        app->rank_count += !app->rank_count && !app->hosts.count;
    }
    if (app->command.count == 0)
        die(STATUS_USAGE, "no program to run%s; see %s --help",
            options->app_count > 1 ? " after ':'" : "", program_invocation_short_name);
}

static double seconds_since_epoch(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double options_time_left(void)
{
    const char *deadline = getenv(DEADLINE_VARIABLE);
    double left = deadline ? strtod(deadline, NULL) - seconds_since_epoch() : 0;
    return left > 0 && left <= INT_MAX ? left : 0;
}

void options_parse(struct options *options, char **words)
{
    *options = (struct options){.debugged_rank = NO_RANK};
    const char *timeout = getenv("MPIEXEC_TIMEOUT");
    if (timeout && *timeout)
        options->timeout = parse_seconds(timeout, "MPIEXEC_TIMEOUT");

    struct parser parser = {.options = options, .next = words};
    for (parse_app(&parser); *parser.next; parse_app(&parser))
        parser.next++;
    if (options->output_directory && (options->tag_output || options->group_output))
        die(STATUS_USAGE, "--output-dir leaves no output to tag or group; choose one");
    if (options->timeout > 0) {
        char *deadline = text("%.3f", seconds_since_epoch() + options->timeout);
        setenv(DEADLINE_VARIABLE, deadline, false);
        free(deadline);
    }
}
