/*
 * A finding is one report to the user: a headline, a table of the calls concerned, and notes on
 * what to try. Making and printing one takes nothing from the heap, which may be what has failed.
 */
#pragma once

#include "base/compiler.h"

/* The job's exit statuses for what the library finds. */
enum {
    STATUS_MPI_ERROR = 70,
    STATUS_DEADLOCK = 71,
    STATUS_WARNED = 72,
};

#define FINDING_MAX_ROWS 20
#define FINDING_MAX_RANKS_APART 8 /* the findings of a larger job are crowded */
#define FINDING_TEXT_SIZE (12 * KIB)

/* "halo.c:41"; or without debug information "exchange()", or at worst "a.out+0x11f0". */
struct location {
    char text[80];
};

/* What one rank did, and where. Ranks pass these to each other. */
struct row {
    int rank;
    struct location location;
    char call[48];
    char detail[192];
};

struct finding {
    const char *kind; /* docs/mistakes.md lists them */
    bool is_warning;
    bool is_crowded; /* ranks share a row if they are at the same call, whatever its details */
    char headline[1024];
    char notes[2048];
    int row_count;
    int ranks_left_out;
    struct finding_row {
        struct row first;
        int last_rank, run_start;
        bool details_differ;
        char earlier_runs[48]; /* of ranks: "0-3,5," */
    } rows[FINDING_MAX_ROWS];
};

PRINTF_LIKE(4)
struct row row_make(int rank, struct location location, const char *call, const char *format, ...);

/* Adds to the text in an array of `size` bytes, as much as fits. */
PRINTF_LIKE(3) void text_append(char *text, size_t size, const char *format, ...);
#define APPEND(array, ...) text_append(array, sizeof(array), __VA_ARGS__)

PRINTF_LIKE(3)
void finding_begin(struct finding *finding, const char *kind, const char *format, ...);

/* Ranks that come in ascending order share a row if it would be the same. */
void finding_add(struct finding *finding, const struct row *row);

/* One line. It is left out if the finding has it already. */
PRINTF_LIKE(2) void finding_note(struct finding *finding, const char *format, ...);

/* The whole report, without its last newline. The headline follows `speaker` and a colon. */
void finding_print(const struct finding *finding, const char *speaker,
                   char text[FINDING_TEXT_SIZE]);

/* The parts of a row, as they are printed. */
struct row_text {
    char ranks[72];
    char detail[sizeof(struct row)];
};

struct row_text finding_row_text(const struct finding_row *row);

/* Splits "halo.c:41". Returns 0 for a location that has no line. */
int location_line(const struct location *location, int *file_length);
