#include "base/finding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PRINT_ARGUMENTS(text, size, format)       \
    do {                                          \
        va_list arguments;                        \
        va_start(arguments, format);              \
        vsnprintf(text, size, format, arguments); \
        va_end(arguments);                        \
    } while (0)

void text_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);
    PRINT_ARGUMENTS(text + used, size - used, format);
}

struct row row_make(int rank, struct location location, const char *call, const char *format, ...)
{
    struct row row = {.rank = rank, .location = location};
    APPEND(row.call, "%s", call);
    PRINT_ARGUMENTS(row.detail, sizeof row.detail, format);
    return row;
}

void finding_begin(struct finding *finding, const char *kind, const char *format, ...)
{
    memset(finding, 0, sizeof *finding);
    finding->kind = kind;
    PRINT_ARGUMENTS(finding->headline, sizeof finding->headline, format);
}

static void append_run(char *text, size_t size, int first, int last)
{
    text_append(text, size, first == last ? "%d" : "%d-%d", first, last);
}

static void add_rank(struct finding_row *row, int rank)
{
    if (rank != row->last_rank + 1) {
        char run[32] = "";
        append_run(run, sizeof run, row->run_start, row->last_rank);
        if (strlen(row->earlier_runs) + strlen(run) + sizeof ",...," <= sizeof row->earlier_runs &&
            !strchr(row->earlier_runs, '.'))
            APPEND(row->earlier_runs, "%s,", run);
        else if (!strchr(row->earlier_runs, '.'))
            APPEND(row->earlier_runs, "...,");
        row->run_start = rank;
    }
    row->last_rank = rank;
}

void finding_add(struct finding *finding, const struct row *row)
{
    for (struct finding_row *it = finding->rows; it < finding->rows + finding->row_count; it++) {
        bool same_detail = strcmp(it->first.detail, row->detail) == 0;
        if (row->rank > it->last_rank && strcmp(it->first.location.text, row->location.text) == 0 &&
            strcmp(it->first.call, row->call) == 0 && (same_detail || finding->is_crowded)) {
            it->details_differ |= !same_detail;
            add_rank(it, row->rank);
            return;
        }
    }
    if (finding->row_count == FINDING_MAX_ROWS)
        finding->ranks_left_out++;
    else
        finding->rows[finding->row_count++] =
            (struct finding_row){.first = *row, .last_rank = row->rank, .run_start = row->rank};
}

void finding_note(struct finding *finding, const char *format, ...)
{
    char note[512];
    PRINT_ARGUMENTS(note, sizeof note, format);
    if (!strstr(finding->notes, note) &&
        strlen(finding->notes) + strlen(note) + 1 < sizeof finding->notes)
        APPEND(finding->notes, "%s\n", note);
}

struct row_text finding_row_text(const struct finding_row *row)
{
    struct row_text text = {0};
    APPEND(text.ranks, "%s", row->earlier_runs);
    append_run(text.ranks, sizeof text.ranks, row->run_start, row->last_rank);
    if (row->details_differ)
        APPEND(text.detail, "(rank %d: %s)", row->first.rank, row->first.detail);
    else
        APPEND(text.detail, "%s", row->first.detail);
    return text;
}

int location_line(const struct location *location, int *file_length)
{
    const char *colon = strrchr(location->text, ':');
    char *end = NULL;
    long line = colon ? strtol(colon + 1, &end, 10) : 0;
    if (line <= 0 || *end)
        return 0;
    *file_length = (int)(colon - location->text);
    return (int)line;
}

struct label {
    char text[sizeof(struct row_text)];
};

/* Rows that follow each other for one rank, as in a backtrace, name it once. */
static struct label label_of(const struct finding *finding, int index)
{
    const struct finding_row *row = &finding->rows[index];
    bool is_one = row->last_rank == row->first.rank;
    struct label label = {""};
    if (index == 0 || !is_one || row[-1].first.rank != row->last_rank ||
        row[-1].last_rank != row->last_rank)
        APPEND(label.text, "rank%s %s", is_one ? "" : "s", finding_row_text(row).ranks);
    return label;
}

static void print_table(const struct finding *finding, char *text)
{
    int label_width = 0;
    int location_width = 0;
    for (int i = 0; i < finding->row_count; i++) {
        label_width = MAX(label_width, (int)strlen(label_of(finding, i).text));
        location_width = MAX(location_width, (int)strlen(finding->rows[i].first.location.text));
    }
    for (int i = 0; i < finding->row_count; i++) {
        const struct row *row = &finding->rows[i].first;
        struct row_text parts = finding_row_text(&finding->rows[i]);
        text_append(text, FINDING_TEXT_SIZE, "\n  %-*s  %-*s  %s%s%s", label_width,
                    label_of(finding, i).text, location_width, row->location.text, row->call,
                    *row->call && *parts.detail ? " " : "", parts.detail);
        for (char *end = strchr(text, '\0'); end[-1] == ' ';)
            *--end = '\0';
    }
    if (finding->ranks_left_out)
        text_append(text, FINDING_TEXT_SIZE, "\n  (and %d more)", finding->ranks_left_out);
}

static bool lacks_lines(const struct finding *finding)
{
    bool any_location = false;
    for (int i = 0; i < finding->row_count; i++) {
        if (location_line(&finding->rows[i].first.location, &(int){0}))
            return false;
        any_location |= *finding->rows[i].first.location.text != '\0';
    }
    return any_location;
}

void finding_print(const struct finding *finding, const char *speaker, char text[FINDING_TEXT_SIZE])
{
    snprintf(text, FINDING_TEXT_SIZE, "%s: %s%s", speaker, finding->is_warning ? "warning: " : "",
             finding->headline);
    print_table(finding, text);
    for (const char *note = finding->notes; *note; note = strchr(note, '\n') + 1)
        text_append(text, FINDING_TEXT_SIZE, "\n  %.*s", (int)strcspn(note, "\n"), note);
    if (lacks_lines(finding))
        text_append(text, FINDING_TEXT_SIZE, "\n  Compile with -g to see files and lines here.");
}
