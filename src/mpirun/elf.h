#pragma once

#include "mpirun/util.h"

/* The shared libraries that a program names; none unless it is a readable 64-bit ELF file. */
struct strings elf_needed_libraries(int directory, const char *path);
