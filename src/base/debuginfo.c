#include "base/debuginfo.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <dwarf.h>

struct libdw libdw;

static void *library;
static Dwfl_Callbacks callbacks;

/* What has been read of this process, and of the other one and the file last asked about. */
enum {
    OF_SELF,
    OF_OTHER,
    OF_FILE,
    SESSION_COUNT
};
static struct session {
    pid_t process;
    Dwfl *dwfl;
} sessions[SESSION_COUNT];

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void debuginfo_lock(void)
{
    pthread_mutex_lock(&mutex);
}

void debuginfo_unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

bool debuginfo_load(void)
{
    if (library || !(library = dlopen("libdw.so.1", RTLD_LAZY)))
        return library;
#define LOOK_UP(name) libdw.name = dlsym(library, #name);
    LIBDW_FUNCTIONS(LOOK_UP)
    callbacks.find_elf = libdw.dwfl_linux_proc_find_elf;
    /* The standard search would ask the servers in DEBUGINFOD_URLS, which may take minutes. */
    callbacks.find_debuginfo = libdw.dwfl_build_id_find_debuginfo;
    return true;
}

static void end_session(struct session *session)
{
    if (session->dwfl)
        libdw.dwfl_end(session->dwfl);
    *session = (struct session){0};
}

static Dwfl_Module *module_at(pid_t process, uintptr_t address)
{
    if (!debuginfo_load())
        return NULL;
    struct session *session = &sessions[process == getpid() ? OF_SELF : OF_OTHER];
    if (session->process != process) {
        end_session(session);
        *session = (struct session){process, libdw.dwfl_begin(&callbacks)};
    }
    Dwfl_Module *module = libdw.dwfl_addrmodule(session->dwfl, address);
    if (module || !session->dwfl)
        return module;
    libdw.dwfl_report_begin(session->dwfl); /* it may have been loaded since we last looked */
    libdw.dwfl_linux_proc_report(session->dwfl, process);
    libdw.dwfl_report_end(session->dwfl, NULL, NULL);
    return libdw.dwfl_addrmodule(session->dwfl, address);
}

/* Not dwfl_module_addrdie(), which needs an index that Clang does not write. */
static Dwarf_Die *unit_at(Dwfl_Module *module, uintptr_t address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = NULL;
    while (module && (unit = libdw.dwfl_module_nextcu(module, unit, bias)) &&
           libdw.dwarf_haspc(unit, address - *bias) <= 0)
        continue;
    return unit;
}

Dwarf_Die *debuginfo_unit(uintptr_t address, Dwarf_Addr *bias)
{
    return unit_at(module_at(getpid(), address), address, bias);
}

/* Without the parameters of a C++ function, or the suffix of a part that the compiler split off. */
static void copy_function_name(struct code_place *place, const char *symbol)
{
    void *runtime = strncmp(symbol, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) =
        runtime ? dlsym(runtime, "__cxa_demangle") : NULL;
    char *readable = demangle ? demangle(symbol, NULL, NULL, &(int){0}) : NULL;
    const char *name = readable ? readable : symbol;
    APPEND(place->function, "%.*s", (int)strcspn(name + 1, "(.@") + 1, name);
    free(readable);
}

static bool is_program_of(pid_t process, const char *path)
{
    char link[32];
    char program[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/%d/exe", process);
    return readlink(link, program, sizeof program - 1) > 0 && strcmp(program, path) == 0;
}

static struct code_place find_in_module(Dwfl_Module *module, uintptr_t address)
{
    struct code_place place = {0};
    Dwarf_Addr start = 0;
    const char *path = libdw.dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
    place.is_in_libc = strncmp(basename(path), "libc.so", strlen("libc.so")) == 0;
    const char *symbol = libdw.dwfl_module_addrname(module, address);
    if (symbol && *symbol)
        copy_function_name(&place, symbol);

    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module, address, &bias);
    Dwarf_Line *line = unit ? libdw.dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *file = line ? libdw.dwarf_linesrc(line, NULL, NULL) : NULL;
    Dwarf_Attribute attribute;
    if (file) {
        place.source = file;
        place.directory =
            libdw.dwarf_formstring(libdw.dwarf_attr_integrate(unit, DW_AT_comp_dir, &attribute));
    }
    int number = 0;
    if (file && libdw.dwarf_lineno(line, &number) == 0 && number > 0)
        APPEND(place.location.text, "%.68s:%d", basename(file), number);
    else if (*place.function)
        APPEND(place.location.text, "%.76s()", place.function);
    else
        APPEND(place.location.text, "%.60s+%#" PRIx64, basename(path), address - start);
    return place;
}

struct code_place debuginfo_find(pid_t process, uintptr_t address)
{
    struct code_place place = {0};
    Dwfl_Module *module = module_at(process, address);
    if (!module) {
        APPEND(place.location.text, "%#" PRIxPTR, address);
        return place;
    }
    place = find_in_module(module, address);
    place.is_in_program = is_program_of(
        process, libdw.dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    return place;
}

static Dwfl_Module *module_of_file(const char *path)
{
    static char open_path[PATH_MAX];
    static Dwfl_Module *module;
    struct session *session = &sessions[OF_FILE];
    if (!debuginfo_load())
        return NULL;
    if (!session->dwfl || strcmp(path, open_path) != 0) {
        end_session(session);
        snprintf(open_path, sizeof open_path, "%s", path);
        session->dwfl = libdw.dwfl_begin(&callbacks);
        module =
            session->dwfl ? libdw.dwfl_report_elf(session->dwfl, path, path, -1, 0, true) : NULL;
        if (module)
            libdw.dwfl_report_end(session->dwfl, NULL, NULL);
    }
    return module;
}

struct code_place debuginfo_find_in_file(const char *path, uintptr_t address)
{
    Dwfl_Module *module = module_of_file(path);
    if (module)
        return find_in_module(module, address);
    struct code_place place = {0};
    APPEND(place.location.text, "%.60s+%#" PRIxPTR, basename(path), address);
    return place;
}

void debuginfo_close(void)
{
    for (size_t i = 0; i < COUNT_OF(sessions); i++)
        end_session(&sessions[i]);
    if (library)
        dlclose(library);
    library = NULL;
}
