#include "diagnose/source.h"

#include <dwarf.h>
#include <limits.h>
#include <string.h>

#include "base/text_file.h"

char *source_line(Dwarf_Die *unit, Dwarf_Addr instruction)
{
    Dwarf_Line *line = libdw.dwarf_getsrc_die(unit, instruction);
    const char *file = line ? libdw.dwarf_linesrc(line, NULL, NULL) : NULL;
    int number = 0;
    if (!file || libdw.dwarf_lineno(line, &number) != 0)
        return NULL;
    const char *folder = libdw.dwarf_formstring(
        libdw.dwarf_attr_integrate(unit, DW_AT_comp_dir, &(Dwarf_Attribute){0}));
    char path[PATH_MAX] = "";
    APPEND(path, "%s/%s", *file != '/' && folder ? folder : "", file);
    return text_file_line(path, number);
}

bool source_passes(const char *line, const char *name)
{
    for (const char *next = line; *next; next += strcspn(next, "(,"), next += *next != '\0') {
        next += strspn(next, " \t");
        const char *after = strncmp(next, name, strlen(name)) == 0 ? next + strlen(name) : "";
        if (after[strspn(after, " \t")] == ',')
            return true;
    }
    return false;
}
