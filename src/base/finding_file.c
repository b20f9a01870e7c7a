#include "base/finding_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"

static const char opening[] = "{\"findings\": [";
static const char *const endings[] = {"\n], \"failed\": false}\n", "\n], \"failed\": true}\n"};

static const char *path(void)
{
    const char *value = getenv(FINDING_FILE_VARIABLE);
    return value && *value ? value : NULL;
}

static FILE *open_locked(int flags)
{
    int file = open(path(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666);
    if (file < 0)
        return NULL;
    fcntl(file, F_OFD_SETLKW, &(struct flock){.l_type = F_WRLCK});
    return fdopen(file, "r+");
}

bool finding_file_create(void)
{
    if (!path())
        return true;
    FILE *stream = open_locked(O_TRUNC);
    if (!stream)
        return false;
    fprintf(stream, "%s%s", opening, endings[false]);
    return fclose(stream) == 0;
}

static void write_field(FILE *stream, const char *name, const char *value)
{
    fprintf(stream, ", \"%s\": ", name);
    json_write_string(stream, value);
}

static void write_row(FILE *stream, const struct finding_row *row)
{
    struct row_text text = finding_row_text(row);
    struct location location = row->first.location;
    fprintf(stream, "\n    {\"rank\": %d", row->first.rank);
    write_field(stream, "ranks", text.ranks);
    write_field(stream, "location", location.text);
    int file_length = 0;
    int line = location_line(&location, &file_length);
    if (line) {
        location.text[file_length] = '\0';
        write_field(stream, "file", location.text);
        fprintf(stream, ", \"line\": %d", line);
    }
    write_field(stream, "call", row->first.call);
    write_field(stream, "detail", text.detail);
    fputc('}', stream);
}

static void write_finding(FILE *stream, const struct finding *finding)
{
    fprintf(stream, "\n  {\"severity\": \"%s\"", finding->is_warning ? "warning" : "error");
    write_field(stream, "kind", finding->kind);
    write_field(stream, "message", finding->headline);
    fputs(", \"calls\": [", stream);
    for (int i = 0; i < finding->row_count; i++) {
        fputs(i ? "," : "", stream);
        write_row(stream, &finding->rows[i]);
    }
    fputs("], \"notes\": [", stream);
    char notes[sizeof finding->notes];
    char *rest = memcpy(notes, finding->notes, sizeof notes);
    for (const char *note; *(note = strsep(&rest, "\n"));) {
        fputs(note == notes ? "\n    " : ",\n    ", stream);
        json_write_string(stream, note);
    }
    fputs("]}", stream);
}

/* If the file ends so, goes to where that ending begins. */
static bool seek_ending(FILE *stream, const char *ending)
{
    char found[32];
    long length = (long)strlen(ending);
    return fseek(stream, -length, SEEK_END) == 0 && fread(found, length, 1, stream) == 1 &&
           memcmp(found, ending, length) == 0 && fseek(stream, -length, SEEK_END) == 0;
}

static bool add(const struct finding *finding)
{
    FILE *stream = open_locked(0);
    if (!stream)
        return false;
    bool failed = seek_ending(stream, endings[true]);
    if (!failed && !seek_ending(stream, endings[false])) { /* a mistake before MPI_Init */
        fseek(stream, 0, SEEK_SET);
        fputs(opening, stream);
    }
    if (!failed || finding->is_warning) {
        fputs(ftell(stream) > (long)strlen(opening) ? "," : "", stream);
        write_finding(stream, finding);
        fputs(endings[failed || !finding->is_warning], stream);
    }
    return fclose(stream) == 0;
}

void finding_file_add(const struct finding *finding)
{
    if (path() && !add(finding))
        dprintf(STDERR_FILENO, "mpi-lite: cannot write to %s: %s\n", path(), strerror(errno));
}
