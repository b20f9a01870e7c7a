/*
 * A process's debug information, through elfutils' libdw. That is loaded on first use, since it
 * would add a twentieth to the start-up time of every job. Nothing is fetched from a network.
 */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include <elfutils/libdwfl.h>

#include "base/finding.h"

#define LIBDW_FUNCTIONS(X)          \
    X(dwfl_begin)                   \
    X(dwfl_end)                     \
    X(dwfl_report_begin)            \
    X(dwfl_report_end)              \
    X(dwfl_report_elf)              \
    X(dwfl_linux_proc_report)       \
    X(dwfl_linux_proc_find_elf)     \
    X(dwfl_build_id_find_debuginfo) \
    X(dwfl_addrmodule)              \
    X(dwfl_module_addrname)         \
    X(dwfl_module_info)             \
    X(dwfl_module_nextcu)           \
    X(dwarf_aggregate_size)         \
    X(dwarf_attr_integrate)         \
    X(dwarf_child)                  \
    X(dwarf_diename)                \
    X(dwarf_formref_die)            \
    X(dwarf_formstring)             \
    X(dwarf_formudata)              \
    X(dwarf_getlocation_addr)       \
    X(dwarf_getsrc_die)             \
    X(dwarf_haspc)                  \
    X(dwarf_lineno)                 \
    X(dwarf_linesrc)                \
    X(dwarf_peel_type)              \
    X(dwarf_siblingof)              \
    X(dwarf_tag)

/* Valid once debuginfo_unit() has returned a unit. */
extern struct libdw {
#define DECLARE_POINTER(name) typeof(name) *name; // NOLINT(bugprone-macro-parentheses)
    LIBDW_FUNCTIONS(DECLARE_POINTER)
} libdw;

struct code_place {
    struct location location;
    char function[sizeof(struct location)];
    const char *source;    /* the path as compiled, or NULL; valid until the next question */
    const char *directory; /* in which it was compiled, likewise */
    bool is_in_program;    /* and not in a shared library */
    bool is_in_libc;
};

/* For threads that break their thread level, which nothing else keeps apart. It nests. */
void debuginfo_lock(void);
void debuginfo_unlock(void);

/* Whether libdw is there. Calling this early takes its loading off the first question. */
bool debuginfo_load(void);

/* Where the instruction at `address` comes from, in this process or another of this user's. */
struct code_place debuginfo_find(pid_t process, uintptr_t address);

/* The same for an address as a program or library has it in its file, which need not be running. */
struct code_place debuginfo_find_in_file(const char *path, uintptr_t address);

/* The compilation unit of an instruction of this process, or NULL. Its addresses lack `*bias`. */
Dwarf_Die *debuginfo_unit(uintptr_t address, Dwarf_Addr *bias);

/* Frees all that has been read. */
void debuginfo_close(void);
