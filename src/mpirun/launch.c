#include "mpirun/launch.h"

#include "mpirun/abi.h"
#include "mpirun/answers.h"
#include "mpirun/environment.h"
#include "mpirun/guard.h"
#include "mpirun/leak_checkers.h"
#include "mpirun/program.h"
#include "mpirun/recording.h"
#include "mpirun/server.h"
#include "mpirun/supervise.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    FILES_PER_RANK = 3, /* two pipes and a connection to the server */
    LOGS_PER_RANK = 2,
    FILES_BESIDES = 32,
};

/* What all the ranks of one program start with. */
struct recipe {
    const struct app *app;
    char *path;
    bool uses_cuda;
    struct strings environment;
};

static struct recipe make_recipe(const struct options *options, int app_index,
                                 const struct strings *environment, const char *place)
{
    const struct app *app = &options->apps[app_index];
    struct recipe recipe = {.app = app};
    strings_add_all(&recipe.environment, environment);
    environment_set_all(&recipe.environment, &options->variables);
    environment_set_all(&recipe.environment, &app->variables);
    recipe.path = program_find(app->command.items[0], app->directory,
                               environment_get(&recipe.environment, "PATH"), place);
    char *directory = app->directory ? realpath(app->directory, NULL) : NULL;
    if (directory)
        environment_set_value(&recipe.environment, "PWD", directory);
    char *path = directory && *recipe.path != '/' ? text("%s/%s", directory, recipe.path)
                                                  : text("%s", recipe.path);
    struct linkage linkage = elf_read_linkage(AT_FDCWD, path);
    recipe.uses_cuda = linkage.uses_cuda;
    abi_provide_library(&recipe.environment, &linkage);
    strings_free(&linkage.libraries);
    free(path);
    free(directory);
    return recipe;
}

static void free_recipe(struct recipe *recipe)
{
    strings_free(&recipe->environment);
    free(recipe->path);
}

void launch_check_programs(const struct options *options, const struct layout *layout,
                           const struct strings *environment)
{
    for (int rank = 0, checked = -1; rank < layout->size; rank++) {
        int app = layout->app_of_rank[rank];
        if (app != checked && strcmp(layout->host_of_rank[rank], this_host()) == 0) {
            struct recipe recipe = make_recipe(options, checked = app, environment, "");
            free_recipe(&recipe);
        }
    }
}

static struct output_style output_style_of(const struct options *options, int size)
{
    return (struct output_style){.tagged = options->tag_output,
                                 .grouped = options->group_output,
                                 .directory = options->output_directory,
                                 .lone_rank = size == 1};
}

static struct process process_of(const struct recipe *recipe, const struct strings *environment)
{
    return (struct process){.path = recipe->path,
                            .arguments = recipe->app->command.items,
                            .environment = environment->items,
                            .directory = recipe->app->directory,
                            .streams = {STDIN_FILENO}};
}

/* The command that runs the chosen rank under gdb; empty if none is chosen. */
static struct strings debugger_command(const struct options *options, const struct layout *layout,
                                       const struct recipe *recipes)
{
    struct strings command = {0};
    if (options->debugged_rank == NO_RANK)
        return command;
    if (options->debugged_rank >= layout->size)
        die(STATUS_USAGE, "--gdb %d: the job's ranks are 0 to %d", options->debugged_rank,
            layout->size - 1);
    char *gdb = program_find_tool("gdb");
    if (!gdb)
        die(STATUS_NOT_FOUND, "--gdb needs gdb, which is not in PATH (Debian and Ubuntu: gdb)");
    const struct recipe *recipe = &recipes[layout->app_of_rank[options->debugged_rank]];
    strings_add(&command, gdb);
    strings_add_split(&command, "-q --args", " ");
    strings_add(&command, recipe->path);
    for (size_t i = 1; i < recipe->app->command.count; i++)
        strings_add(&command, recipe->app->command.items[i]);
    free(gdb);
    return command;
}

static bool start_local_rank(const struct options *options, const struct recipe *recipe, int rank,
                             int size, const struct strings *debugger, int no_input)
{
    struct strings environment = {0};
    strings_add_all(&environment, &recipe->environment);
    environment_set_rank(&environment, &(struct rank_numbers){rank, size, rank, size});
    server_set_variables(rank, &environment);
    answers_expect(size, &environment);
    recording_add_rank(rank, &environment);

    struct process process = process_of(recipe, &environment);
    bool debugged = rank == options->debugged_rank;
    if (debugged) {
        process.path = debugger->items[0];
        process.arguments = debugger->items;
    } else if (debugger->count > 0 || rank > 0) {
        process.streams[STDIN_FILENO] = no_input;
        process.ignores_interrupt = debugger->count > 0; /* Ctrl-C is meant for gdb */
    }
    char *name = text("rank %d", rank);
    binding_enter(&options->binding, rank, name);
    bool go_on = supervise_start(debugged ? CHILD_DEBUGGER : CHILD_RANK, name, rank, &process);
    free(name);
    strings_free(&environment);
    return go_on;
}

void launch_job(const struct options *options, const struct layout *layout,
                struct strings *environment)
{
    leak_checkers_excuse_libraries(environment);
    struct recipe *recipes = allocate(options->app_count, sizeof *recipes);
    for (int app = 0; app < options->app_count; app++) {
        recipes[app] = make_recipe(options, app, environment, "");
        environment_add_one_host_defaults(&recipes[app].environment, recipes[app].uses_cuda);
    }
    struct strings debugger = debugger_command(options, layout, recipes);
    int journals_per_rank = recording_begin_here(options, layout);
    int files_per_rank =
        FILES_PER_RANK + journals_per_rank + (options->output_directory ? LOGS_PER_RANK : 0);
    process_reserve_files(files_per_rank * layout->size + FILES_BESIDES, layout->size);
    int no_input = must(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null");

    guard_fork();
    struct output_style style = output_style_of(options, layout->size);
    supervise_begin(layout->size, options->timeout, &style);
    supervise_watch_server(server_start(layout->size, layout->app_of_rank));
    for (int rank = 0; rank < layout->size; rank++)
        if (!start_local_rank(options, &recipes[layout->app_of_rank[rank]], rank, layout->size,
                              &debugger, no_input))
            break;
    binding_leave();
    supervise_to_the_end();
}

static struct rank_numbers remote_rank_numbers(const struct layout *layout)
{
    struct rank_numbers numbers = {.size = layout->size};
    const char *rank = getenv("PMIX_RANK");
    if (!rank || !parse_number(rank, 0, layout->size - 1, &numbers.rank))
        die(STATUS_LAUNCH_FAILED, "the runtime gave no valid PMIX_RANK on %s", this_host());
    for (int other = 0; other < layout->size; other++) {
        if (strcmp(layout->host_of_rank[other], layout->host_of_rank[numbers.rank]) == 0) {
            numbers.local_size++;
            numbers.local_rank += other < numbers.rank;
        }
    }
    return numbers;
}

void launch_remote_rank(const struct options *options, const struct layout *layout,
                        const struct strings *environment)
{
    struct rank_numbers numbers = remote_rank_numbers(layout);
    const char *place = text(" on %s", this_host()), *name = text("rank %d%s", numbers.rank, place);
    struct recipe recipe =
        make_recipe(options, layout->app_of_rank[numbers.rank], environment, place);
    environment_set_rank(&recipe.environment, &numbers);
    leak_checkers_excuse_libraries(&recipe.environment);

    struct output_style style = output_style_of(options, layout->size);
    style.remote = true;
    style.tagged |= style.grouped; /* the mpirun that the user started groups them by their tags */
    supervise_begin(1, options_time_left(), &style);
    recording_begin_remote_rank(numbers.rank, layout->size, &recipe.environment);
    binding_enter(&options->binding, numbers.local_rank, name);
    struct process process = process_of(&recipe, &recipe.environment);
    supervise_start(CHILD_REMOTE_RANK, name, numbers.rank, &process);
    supervise_to_the_end();
}
