#include "mpirun/regroup.h"

#include "mpirun/hosts.h"
#include "mpirun/util.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct line {
    const char *start;
    size_t length, tag_length;
    long rank;
};

/* The text ends in a NUL, though it may hold others. */
static struct line read_line(const char *start, const char *end)
{
    struct line line = {start, end_of_line(start, end) - start, 0, MAX_RANKS};
    if (start[0] == '[' && isdigit((unsigned char)start[1])) {
        char *rest;
        long rank = strtol(start + 1, &rest, 10);
        if (starts_with(rest, "] ")) {
            line.rank = rank;
            line.tag_length = rest + 2 - start;
        }
    }
    return line;
}

static int compare_lines(const void *one, const void *other)
{
    const struct line *a = one, *b = other;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->start < b->start ? -1 : 1;
}

size_t regroup_tagged_lines(char *data, size_t length, bool keep_tags)
{
    char *copy = memcpy(allocate(length + 1, 1), data, length), *end = data;
    size_t count = 0;
    for (const char *next = copy; next < copy + length; next = end_of_line(next, copy + length))
        count++;
    struct line *lines = allocate(count + 1, sizeof *lines);
    for (size_t i = 0, offset = 0; i < count; offset += lines[i++].length)
        lines[i] = read_line(copy + offset, copy + length);
    qsort(lines, count, sizeof *lines, compare_lines);
    for (size_t i = 0; i < count; i++) {
        size_t skipped = keep_tags ? 0 : lines[i].tag_length;
        end = mempcpy(end, lines[i].start + skipped, lines[i].length - skipped);
    }
    free(lines);
    free(copy);
    return end - data;
}
