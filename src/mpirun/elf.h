#pragma once

#include "mpirun/util.h"

struct linkage {
    struct strings libraries; /* the shared ones that the program names, in order */
    bool has_rpath;           /* DT_RPATH, not DT_RUNPATH */
    bool uses_cuda;           /* it has kernels, or names the driver or the runtime */
};

/* Empty unless the program is a readable 64-bit ELF file. */
struct linkage elf_read_linkage(int directory, const char *path);
