#pragma once

/* Counting from 1, and for the caller to free. NULL unless a regular file has that line. */
char *text_file_line(const char *path, int number);
