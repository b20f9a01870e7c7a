#pragma once

#include <stddef.h>

/* Puts lines that start with "[RANK] " in rank order, each rank's as they came, and all other
 * lines last. Works in place, and returns the new length. */
size_t regroup_tagged_lines(char *data, size_t length, bool keep_tags);
