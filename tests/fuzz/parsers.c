/*
 * A libFuzzer target for all that users type: settings, mpirun's options, and host files. An input
 * is a line like a shell's, `NAME=VALUE... WORD...`, and then the content of any file that it
 * names. Each must be refused with a message, or give a layout that makes sense.
 */
#include <ctype.h>
#include <sanitizer/allocator_interface.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/finding_file.h"
#include "base/settings.h"
#include "boot/cpu_quota.h"
#include "mpirun/layout.h"
#include "net/plan.h"

#define MAX_WORDS 64

static jmp_buf refusal;
static char *file_content;
static size_t file_size;

/* Stand-ins. The build renames exit(), fopen() and setenv() to the first three. */

[[noreturn]] void fuzz_exit(int status)
{
    if (status != EXIT_SUCCESS && status != STATUS_USAGE)
        abort();
    longjmp(refusal, 1);
}

FILE *fuzz_fopen(const char *, const char *)
{
    return fmemopen(file_content, file_size, "r");
}

int fuzz_setenv(const char *, const char *, int)
{
    return 0;
}

bool finding_file_create(void)
{
    return true;
}

void error_fatal(const char *, ...)
{
    longjmp(refusal, 1);
}

int cpu_quota(const char *)
{
    return CPU_QUOTA_NONE;
}

/* The parsers leave their memory to the end of the process, so a run's is freed for them. */
static void *allocations[1 << 20];
static size_t allocation_count;
static thread_local bool is_recording;

static void on_malloc(const volatile void *memory, size_t)
{
    if (is_recording && allocation_count < COUNT_OF(allocations))
        allocations[allocation_count++] = (void *)memory;
}

static void on_free(const volatile void *)
{
}

static void free_what_is_left(void)
{
    for (; allocation_count; allocation_count--)
        if (__sanitizer_get_ownership(allocations[allocation_count - 1]))
            free(allocations[allocation_count - 1]);
}

static void check_layout(const struct options *options, const struct layout *layout)
{
    int ranks = 0;
    for (int i = 0; i < layout->hosts.count; i++) {
        const struct host *host = &layout->hosts.items[i];
        ranks += host->slots;
        if (host->slots < 1 || host->slots > MAX_RANKS_PER_HOST ||
            !isalnum((unsigned char)*host->name) || strpbrk(host->name, " \t\r\n;&|$`'\"\\/"))
            abort();
    }
    if (ranks != layout->size || ranks < 1 || ranks > MAX_RANKS ||
        layout->app_of_rank[ranks - 1] != options->app_count - 1)
        abort();
}

static void parse(char **words)
{
    settings_load();
    plan_derive(&(struct job_shape){4, 64 * MIB, 122, NULL}, &(struct plan){0});
    struct options options;
    options_parse(&options, words);
    struct layout layout = layout_make(&options);
    check_layout(&options, &layout);
}

static bool is_variable(const char *word)
{
    static const char *const prefixes[] = {"MPI", "UCX_", "SLURM_"};
    /* A bracket would have scontrol run. */
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(word, prefixes[i]) && strchr(word, '=') && !strchr(word, '['))
            return true;
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *input = memcpy(calloc(size + 1, 1), data, size), *newline = memchr(input, '\n', size);
    file_content = newline ? newline + 1 : input + size;
    file_size = input + size - file_content;
    if (newline)
        *newline = '\0';

    char *variables[MAX_WORDS + 1] = {0}, *words[MAX_WORDS + 1] = {0};
    int variable_count = 0, word_count = 0;
    for (char *rest = input; rest && variable_count + word_count < MAX_WORDS;) {
        char *word = strsep(&rest, " ");
        if (word_count == 0 && is_variable(word))
            variables[variable_count++] = word;
        else
            words[word_count++] = word;
    }

    char **usual = environ;
    environ = variables;
    is_recording = true;
    if (!setjmp(refusal))
        parse(words);
    is_recording = false;
    environ = usual;
    free_what_is_left();
    free(input);
    return 0;
}

/* What is made once and kept, stdout's buffer and hwloc's topology, is made before any run. */
int LLVMFuzzerInitialize(int *, char ***)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    putenv("HWLOC_SYNTHETIC=package:2 core:4 pu:2");
    putenv("HWLOC_PLUGINS_PATH=");
    parse((char *[]){"--map-by", "ppr:1:core", "true", NULL});
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    return 0;
}
