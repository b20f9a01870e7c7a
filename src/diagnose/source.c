#include "diagnose/source.h"

#include <dwarf.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    FILE *stream = fopen(path, "re");
    if (!stream)
        return NULL;
    char *text = NULL;
    size_t capacity = 0;
    while (number > 0 && getline(&text, &capacity, stream) >= 0)
        number--;
    fclose(stream);
    if (number == 0)
        return text;
    free(text);
    return NULL;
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
