/* The text of the program's source, where it is still in the place that the compiler saw. */
#pragma once

#include "base/debuginfo.h"

/* The line that an instruction of `unit` comes from, for the caller to free; or NULL. */
char *source_line(Dwarf_Die *unit, Dwarf_Addr instruction);

/* Whether `line` has `name` as a whole argument, with no cast or other operator. */
bool source_passes(const char *line, const char *name);
