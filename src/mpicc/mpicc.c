/* mpicc: runs the system's compiler with the flags that find mpi-lite. */
#include "config.h"
#include "mpirun/util.h"
#include "src/mpicc/install-paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The parts of a command line. */
enum {
    COMPILER = 1 << 0,
    COMPILE_FLAGS = 1 << 1,
    ARGUMENTS = 1 << 2,
    LINK_FLAGS = 1 << 3,
    LIBRARY_NAME = 1 << 4, /* only ever an answer */
    EVERYTHING = COMPILER | COMPILE_FLAGS | ARGUMENTS | LINK_FLAGS,
};

/* The questions that build systems ask, in MPICH's spelling and in Open MPI's. The answer is some
 * parts of the command line, or a fixed text. */
static const struct query {
    const char *name;
    unsigned parts;
    const char *answer;
} queries[] = {
    {"show", EVERYTHING, NULL},
    {"compile-info", EVERYTHING & ~LINK_FLAGS, NULL},
    {"compile_info", EVERYTHING & ~LINK_FLAGS, NULL},
    {"link-info", EVERYTHING, NULL},
    {"link_info", EVERYTHING, NULL},
    {"showme", EVERYTHING, NULL},
    {"showme:command", COMPILER, NULL},
    {"showme:compile", COMPILE_FLAGS, NULL},
    {"showme:link", LINK_FLAGS, NULL},
    {"showme:incdirs", 0, INCLUDEDIR},
    {"showme:libdirs", 0, LIBDIR},
    {"showme:libs", LIBRARY_NAME, NULL},
    {"showme:version", 0, PACKAGE_STRING},
};

static const struct query *find_query(const char *argument)
{
    if (argument[0] != '-')
        return NULL;
    const char *name = argument + (argument[1] == '-' ? 2 : 1);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (strcmp(name, queries[i].name) == 0)
            return &queries[i];
    if (starts_with(name, "showme:"))
        die(STATUS_USAGE,
            "unknown query %s; after the colon goes command, compile, link, incdirs, libdirs, "
            "libs or version",
            argument);
    return NULL;
}

static bool is_cxx_name(const char *name)
{
    return strstr(name, "cxx") || strstr(name, "c++") || strstr(name, "CC");
}

static const char *library_name(void)
{
    return strstr(program_invocation_short_name, "_abi") ? "mpi_abi" : "mpi-lite";
}

static void add_compiler(struct strings *command)
{
    bool cxx = is_cxx_name(program_invocation_short_name);
    const char *variable = cxx ? "MPI_LITE_CXX" : "MPI_LITE_CC";
    const char *override = getenv(variable);
    if (override)
        strings_add_split(command, override, " \t");
    if (command->count == 0)
        strings_add(command, cxx ? "c++" : "cc");
    /* Should the override lead back here, the second round takes the default and ends the loop. */
    unsetenv(variable);
}

static bool stops_before_linking(const char *argument)
{
    static const char *const flags[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strcmp(argument, flags[i]) == 0)
            return true;
    return false;
}

static bool is_input(const char *argument)
{
    return argument[0] != '-' || argument[1] == '\0' || starts_with(argument, "-l") ||
           starts_with(argument, "-Wl,");
}

/* Link flags would make Clang warn when it only compiles, and make `mpicc -v` try to link. */
static bool needs_link_flags(const struct strings *arguments, bool only_showing)
{
    bool has_input = only_showing;
    for (size_t i = 0; i < arguments->count; i++) {
        if (stops_before_linking(arguments->items[i]))
            return false;
        has_input |= is_input(arguments->items[i]);
    }
    return has_input;
}

static struct strings build_command(unsigned parts, const struct strings *arguments)
{
    struct strings command = {0};
    if (parts & COMPILER)
        add_compiler(&command);
    if (parts & COMPILE_FLAGS)
        strings_add(&command, "-I" INCLUDEDIR);
    if (parts & ARGUMENTS)
        strings_add_all(&command, arguments);
    if (parts & LINK_FLAGS) {
        strings_add(&command, "-L" LIBDIR);
        strings_add(&command, "-Wl,-rpath," LIBDIR);
        /* Some linkers would make that a DT_RPATH, which LD_LIBRARY_PATH cannot override. */
        strings_add(&command, "-Wl,--enable-new-dtags");
        strings_addf(&command, "-l%s", library_name());
    }
    if (parts & LIBRARY_NAME)
        strings_add(&command, library_name());
    return command;
}

static void print_for_shell(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\"'\\$`&|;<>()*?[]{}#~!")) {
        fputs(word, stdout);
        return;
    }
    putchar('\'');
    for (; *word; word++) {
        if (*word == '\'')
            fputs("'\\'", stdout);
        putchar(*word);
    }
    putchar('\'');
}

static void show(const struct query *query, const struct strings *command)
{
    for (size_t i = 0; i < command->count; i++) {
        if (i > 0)
            putchar(' ');
        print_for_shell(command->items[i]);
    }
    puts(query->answer ? query->answer : "");
}

int main(int argc, char **argv)
{
    const struct query *query = NULL;
    struct strings arguments = {0};
    for (int i = 1; i < argc; i++) {
        const struct query *asked = find_query(argv[i]);
        if (asked)
            query = asked;
        else
            strings_add(&arguments, argv[i]);
    }

    unsigned parts = query ? query->parts : EVERYTHING;
    if (parts == EVERYTHING && !needs_link_flags(&arguments, query))
        parts &= ~LINK_FLAGS;
    struct strings command = build_command(parts, &arguments);
    strings_free(&arguments);
    if (query) {
        show(query, &command);
        strings_free(&command);
        return 0;
    }
    execvp(command.items[0], command.items);
    die(status_of_exec_error(errno), "cannot run the compiler '%s': %s", command.items[0],
        strerror(errno));
}
