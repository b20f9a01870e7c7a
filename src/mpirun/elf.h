#pragma once

#include "mpirun/util.h"

struct linkage {
    struct strings libraries; /* the shared ones that the program names, in order */
    bool has_rpath;           /* DT_RPATH, not DT_RUNPATH */
};

/* Empty unless the program is a readable 64-bit ELF file. */
struct linkage elf_read_linkage(int directory, const char *path);
