#include "mpirun/handover.h"

#include "mpirun/environment.h"
#include "mpirun/guard.h"
#include "mpirun/program.h"
#include "mpirun/recording.h"
#include "mpirun/supervise.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REMOTE_RANK_OPTION "--remote-rank"

/* Having said this and killed the job, PRRTE 3.0 exits with status 0. */
#define PRRTE_LOST_HOST "PRTE has lost communication with a remote daemon"

/* Every runtime is told not to bind or count slots, to end the job when a rank fails, and to place
 * the ranks in the order of a file that has a line for each. For Ctrl-C to show where they are,
 * srun passes on SIGINT. The others would kill at once, so get only WHEREABOUTS_SIGNAL. */
static const struct runtime {
    const char *name;
    const char *options;
    const char *prompt_options; /* show unfinished lines, but let the lines of busy ranks mix */
} runtimes[] = {
    {"prterun",
     "--allow-run-as-root --bind-to none --map-by seq:oversubscribe --forward-signals SIGURG",
     "--output :raw"},
    {"orterun",
     "--allow-run-as-root --bind-to none --oversubscribe --mca rmaps seq "
     "--mca ess_base_forward_signals SIGURG",
     ""},
    {"srun",
     "--mpi=pmix --export=ALL --input=0 --kill-on-bad-exit --disable-status "
     "--cpu-bind=none --distribution=arbitrary",
     "--unbuffered"},
};

/* A runtime finds a host that is cut off by TCP's keep-alive. These make that take 30 seconds, not
 * 8 minutes, with enough probes for a network that loses many packets. */
static const char *const keepalive_prefixes[] = {"OMPI_MCA_oob_tcp_keepalive_",
                                                 "PRTE_MCA_oob_tcp_keepalive_"};
static const char *const keepalive_settings[] = {"time=10", "intvl=2", "probes=10"};

/* The copy of mpirun may itself need LD_LIBRARY_PATH. */
static const char *const always_exported[] = {"MPI_LITE_*", "UCX_*", "LD_LIBRARY_PATH"};
static const char *const search_paths[] = {"PATH", "LD_LIBRARY_PATH"};

static const struct runtime *runtime_at(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(runtimes); i++)
        if (starts_with(basename(path), runtimes[i].name))
            return &runtimes[i];
    die(STATUS_USAGE, "--runtime takes srun, prterun, orterun or a path to one, not '%s'", path);
}

/* Outside an allocation srun comes last: it would queue for the hosts. */
static char *find_runtime(const struct options *options)
{
    if (options->runtime) {
        runtime_at(options->runtime);
        char *path = program_find_tool(options->runtime);
        if (!path)
            die(STATUS_NOT_FOUND, "cannot find the runtime %s", options->runtime);
        return path;
    }
    char *path = in_slurm_allocation() ? program_find_tool("srun") : NULL;
    for (size_t i = 0; i < COUNT_OF(runtimes) && !path; i++)
        path = program_find_tool(runtimes[i].name);
    if (!path)
        die(STATUS_NOT_FOUND,
            "running on other hosts needs prterun, orterun or Slurm's srun, and none is in PATH; "
            "on every host, install PRRTE or Open MPI (Debian and Ubuntu: openmpi-bin)");
    return path;
}

/* The file of hosts has no name on disk, so it cannot be left behind. */
static void add_host_file(struct strings *command, const char *option, const struct layout *layout)
{
    int fd = must(memfd_create("hosts", 0), "list the ranks' hosts");
    for (int rank = 0; rank < layout->size; rank++)
        must(dprintf(fd, "%s\n", layout->host_of_rank[rank]), "list the ranks' hosts");
    process_pass_file(fd);
    strings_add(command, option);
    strings_addf(command, "/proc/self/fd/%d", fd);
}

/* "+" and then the word, percent-encoded: never empty, an option, a colon or anything to quote. */
static void add_encoded(struct strings *command, const char *word)
{
    char *encoded = allocate(3 * strlen(word) + 2, 1), *end = stpcpy(encoded, "+");
    for (const unsigned char *c = (const unsigned char *)word; *c; c++)
        end += sprintf(end, isalnum(*c) || strchr("-./_", *c) ? "%c" : "%%%02X", *c);
    strings_add(command, encoded);
    free(encoded);
}

static void decode_in_place(char *word)
{
    char *end = word;
    for (const char *c = word + (*word == '+'); *c; c++) {
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *end++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, 16);
            c += 2;
        } else {
            *end++ = *c;
        }
    }
    *end = '\0';
}

char **handed_over_command_line(char **arguments)
{
    if (!arguments[0] || strcmp(arguments[0], REMOTE_RANK_OPTION) != 0)
        return NULL;
    for (char **word = arguments + 1; *word; word++)
        decode_in_place(*word);
    return arguments + 1;
}

/* The user's command line, with what mpirun worked out here in place of what only it can see. */
static struct strings remote_command_line(const struct options *options)
{
    struct strings words = {0};
    /* prterun and orterun put their own folders first, and those may hold another UCX. */
    for (size_t i = 0; i < COUNT_OF(search_paths); i++) {
        const char *path = getenv(search_paths[i]);
        strings_addf(&words, "-x=%s=%s", search_paths[i], path ? path : "");
    }
    if (options->ranks_per_host)
        strings_addf(&words, "-ppn=%d", options->ranks_per_host);
    for (const struct app *app = options->apps; app < options->apps + options->app_count; app++) {
        if (app > options->apps)
            strings_add(&words, ":");
        strings_addf(&words, "-n=%d", app->rank_count);
        for (const struct host *host = app->hosts.items; host < app->hosts.items + app->hosts.count;
             host++)
            strings_addf(&words, "--host=%s:%d", host->name, MIN(host->slots, MAX_RANKS_PER_HOST));
        strings_add_all(&words, &app->words);
    }
    return words;
}

static void add_remote_command(struct strings *command, const struct options *options, int copies)
{
    strings_add(command, "-n");
    strings_addf(command, "%d", copies);
    program_add_sibling(command, "mpirun");
    strings_add(command, REMOTE_RANK_OPTION);
    struct strings words = remote_command_line(options);
    for (size_t i = 0; i < words.count; i++)
        add_encoded(command, words.items[i]);
    strings_free(&words);
}

static bool is_exported(const char *name, const struct strings *patterns)
{
    for (size_t i = 0; i < COUNT_OF(always_exported); i++)
        if (fnmatch(always_exported[i], name, 0) == 0)
            return true;
    for (size_t i = 0; i < patterns->count; i++)
        if (fnmatch(patterns->items[i], name, 0) == 0)
            return true;
    return false;
}

/* By name alone, so that the values stay out of the list of processes. */
static void add_exports(struct strings *command, const struct options *options,
                        const struct strings *environment)
{
    for (size_t i = 0; i < environment->count; i++) {
        char *name = text("%.*s", (int)strcspn(environment->items[i], "="), environment->items[i]);
        if (is_exported(name, &options->exports)) {
            strings_add(command, "-x");
            strings_add(command, name);
        }
        free(name);
    }
}

/* One part for each program, which is how its ranks get their MPI_APPNUM. */
static void add_parts(struct strings *command, const struct options *options,
                      const struct layout *layout, const struct strings *environment)
{
    add_host_file(command, "--default-hostfile", layout);
    for (int app = 0; app < options->app_count; app++) {
        if (app > 0)
            strings_add(command, ":");
        add_exports(command, options, environment);
        add_remote_command(command, options, options->apps[app].rank_count);
    }
}

static void add_slurm_step(struct strings *command, const struct options *options,
                           const struct layout *layout)
{
    /* Outside an allocation these would ask for one CPU a host, and hide the wait in the queue. */
    if (in_slurm_allocation())
        strings_add_split(command, "--overlap --overcommit --quiet", " ");
    strings_addf(command, "--nodes=%d", layout->hosts.count);
    add_host_file(command, "--nodelist", layout);
    add_remote_command(command, options, layout->size);
}

static struct strings runtime_command(const struct options *options, const struct layout *layout,
                                      const struct strings *environment)
{
    char *path = find_runtime(options);
    const struct runtime *runtime = runtime_at(path);
    struct strings command = {0};
    strings_add(&command, path);
    strings_add_split(&command, runtime->options, " ");
    if (isatty(STDIN_FILENO))
        strings_add_split(&command, runtime->prompt_options, " ");
    if (strcmp(runtime->name, "srun") == 0)
        add_slurm_step(&command, options, layout);
    else
        add_parts(&command, options, layout, environment);
    free(path);
    return command;
}

static void add_keepalive_defaults(struct strings *environment)
{
    for (size_t i = 0; i < COUNT_OF(keepalive_prefixes); i++) {
        for (size_t j = 0; j < COUNT_OF(keepalive_settings); j++) {
            char *variable = text("%s%s", keepalive_prefixes[i], keepalive_settings[j]);
            environment_set_default(environment, variable);
            free(variable);
        }
    }
}

void hand_over(const struct options *options, const struct layout *layout,
               struct strings *environment)
{
    if (options->debugged_rank != NO_RANK)
        die(STATUS_USAGE, "--gdb needs the whole job on this host");
    recording_begin_elsewhere(options, layout, environment);
    struct strings command = runtime_command(options, layout, environment);
    environment_unset(environment, "SLURM_NTASKS_PER_NODE"); /* srun warns if the layout differs */
    add_keepalive_defaults(environment);
    guard_fork();
    struct output_style style = {.tagged = options->tag_output,
                                 .grouped = options->group_output,
                                 .lone_rank = !options->group_output,
                                 .relayed = true,
                                 .alarm = PRRTE_LOST_HOST};
    supervise_begin(1, options->timeout, &style);
    struct process process = {.path = command.items[0],
                              .arguments = command.items,
                              .environment = environment->items,
                              .streams = {STDIN_FILENO},
                              .blocks_interrupt = true};
    supervise_start(CHILD_RUNTIME, basename(command.items[0]), 0, &process);
    supervise_to_the_end();
}
