#pragma once

#include <stdio.h>

/* Writes `text` in quotes. A byte that is not part of valid UTF-8 becomes U+FFFD. */
void json_write_string(FILE *stream, const char *text);
