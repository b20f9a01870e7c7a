#include "mpirun/timeline/profile.h"

#include "mpirun/util.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ROWS = 16, /* of bars, and of the matrix */
    MAX_COLUMNS = 4,
    WIDE_BAR = 40,
    NARROW_BAR = 8,
    MAX_SITES = 6,
    MAX_RANKS_IN_FIGURES = 8,
};

struct label {
    char text[32];
};

static struct label scaled(double value, const char *const units[4])
{
    int unit = 0;
    for (; value >= 999.5 && unit < 3; unit++)
        value /= 1000;
    struct label label = {""};
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    APPEND(label.text, "%.*f %s", decimals, value, units[unit]);
    return label;
}

static struct label as_time(int64_t nanoseconds)
{
    return scaled((double)nanoseconds, (const char *[]){"ns", "us", "ms", "s"});
}

static struct label as_bytes(int64_t bytes)
{
    return scaled((double)bytes, (const char *[]){"B", "kB", "MB", "GB"});
}

static double share(int64_t part, int64_t whole)
{
    return whole > 0 && part > 0 ? MIN(1, (double)part / (double)whole) : 0;
}

static int rounded(double value)
{
    return (int)(2 * value + 1) / 2;
}

/* Neighbouring ranks that share a bar, or a row of the matrix. */
struct band {
    int first, end;
};

static int divide_up(int count, int by)
{
    return (count + by - 1) / by;
}

static struct band band_at(const struct run *run, int width, int index)
{
    return (struct band){index * width, MIN((index + 1) * width, run->size)};
}

static struct label band_name(struct band band)
{
    struct label label = {""};
    APPEND(label.text, "%d", band.first);
    if (band.end > band.first + 1)
        APPEND(label.text, "-%d", band.end - 1);
    return label;
}

static int64_t computing(const struct run_rank *rank)
{
    return rank->ended - rank->began - rank->time_in_mpi;
}

/* Means over the ranks that have a record. */
struct times {
    int ranks;
    int64_t computing, in_mpi;
};

static struct times times_of(const struct run *run, struct band band)
{
    struct times sum = {0};
    for (const struct run_rank *rank = run->ranks + band.first; rank < run->ranks + band.end;
         rank++) {
        sum.ranks += rank->has_record;
        sum.computing += computing(rank);
        sum.in_mpi += rank->time_in_mpi;
    }
    return sum.ranks ? (struct times){sum.ranks, sum.computing / sum.ranks, sum.in_mpi / sum.ranks}
                     : sum;
}

static int percent_in_mpi(struct times times)
{
    return rounded(100 * share(times.in_mpi, times.computing + times.in_mpi));
}

static void write_bar(FILE *stream, const struct run *run, struct times times, int width)
{
    int busy = rounded(share(times.computing, run->duration) * width);
    int all = rounded(share(times.computing + times.in_mpi, run->duration) * width);
    for (int i = 0; i < width; i++)
        fputc(i < busy ? '#' : i < all ? '.' : ' ', stream);
}

static void write_wide_bars(FILE *stream, const struct run *run)
{
    fprintf(stream, "  rank  %-*s  computing     in MPI\n", WIDE_BAR, "# computing  . in MPI");
    for (int rank = 0; rank < run->size; rank++) {
        struct times times = times_of(run, band_at(run, 1, rank));
        fprintf(stream, "  %4d  ", rank);
        if (!times.ranks) {
            fputs("no record\n", stream);
            continue;
        }
        write_bar(stream, run, times, WIDE_BAR);
        fprintf(stream, "  %9s  %9s %3d%%\n", as_time(times.computing).text,
                as_time(times.in_mpi).text, percent_in_mpi(times));
    }
}

static void write_narrow_bars(FILE *stream, const struct run *run)
{
    int columns = run->size <= MAX_ROWS * MAX_COLUMNS ? MAX_COLUMNS : MAX_COLUMNS - 1;
    int width = divide_up(run->size, MAX_ROWS * columns);
    int bands = divide_up(run->size, width), rows = divide_up(bands, columns);
    int name_width = width == 1 ? 4 : 11;
    fputs("  rank, its time computing (#) and in MPI (.), and the share in MPI\n", stream);
    for (int row = 0; row < rows; row++) {
        for (int index = row; index < bands; index += rows) {
            struct band band = band_at(run, width, index);
            struct times times = times_of(run, band);
            fprintf(stream, "%*s ", name_width, band_name(band).text);
            write_bar(stream, run, times, NARROW_BAR);
            if (times.ranks)
                fprintf(stream, " %3d%%", percent_in_mpi(times));
            else
                fputs("    -", stream);
            fputs(index + rows < bands ? " " : "\n", stream);
        }
    }
}

static void write_imbalance(FILE *stream, const struct run *run)
{
    int busiest = 0;
    for (int rank = 0; rank < run->size; rank++)
        if (computing(&run->ranks[rank]) > computing(&run->ranks[busiest]))
            busiest = rank;
    int64_t most = computing(&run->ranks[busiest]);
    int64_t mean = times_of(run, (struct band){0, run->size}).computing;
    if (run->size > 1 && mean > 0)
        fprintf(stream, "  Load imbalance: %.0f%%. Rank %d computes for %s, and the mean is %s.\n",
                100 * (double)(most - mean) / (double)mean, busiest, as_time(most).text,
                as_time(mean).text);
    if (run->is_crowded)
        fputs("  There are more ranks than cores, so all times include waiting for a core.\n",
              stream);
}

static int by_time(const void *one, const void *other)
{
    return ORDER(((const struct run_site *)other)->time, ((const struct run_site *)one)->time);
}

static void write_sites(FILE *stream, const struct run *run)
{
    size_t size = run->site_count * sizeof *run->sites;
    struct run_site *sites = memcpy(allocate(size + 1, 1), run->sites, size);
    qsort(sites, run->site_count, sizeof *sites, by_time);
    int shown = MIN(run->site_count, MAX_SITES), place_width = 16, call_width = 16;
    int64_t total = 0;
    for (int i = 0; i < run->site_count; i++)
        total += sites[i].time;
    for (int i = 0; i < shown; i++) {
        place_width = MAX(place_width, (int)strlen(sites[i].location.text));
        call_width = MAX(call_width, (int)strlen(sites[i].call));
    }
    fprintf(stream, "\n  %-*s %10s %9s %9s\n", place_width + 2 + call_width,
            "costliest calls, over all ranks", "count", "bytes", "time");
    for (const struct run_site *site = sites; site < sites + shown; site++)
        fprintf(stream, "  %-*s  %-*s %10" PRId64 " %9s %9s %3.0f%%\n", place_width,
                site->location.text, call_width, site->call, site->count,
                site->bytes ? as_bytes(site->bytes).text : "-", as_time(site->time).text,
                100 * share(site->time, total));
    if (shown > 0 && *sites->location.text && !*sites->source)
        fputs("  Compile with -g to see files and lines.\n", stream);
    free(sites);
}

struct matrix {
    int width, bands;
    int64_t bytes[MAX_ROWS][MAX_ROWS], most, total;
    struct {
        int from, to;
        int64_t bytes;
    } heaviest;
};

static void fill_matrix(struct matrix *matrix, const struct run *run)
{
    matrix->width = divide_up(run->size, MAX_ROWS);
    matrix->bands = divide_up(run->size, matrix->width);
    for (int from = 0; from < run->size; from++) {
        for (int to = 0; to < run->size; to++) {
            struct run_traffic traffic = run_traffic(run, from, to);
            int64_t bytes = traffic.direct + traffic.collective;
            int64_t *cell = &matrix->bytes[from / matrix->width][to / matrix->width];
            *cell += bytes;
            matrix->most = MAX(matrix->most, *cell);
            matrix->total += bytes;
            if (bytes > matrix->heaviest.bytes) {
                matrix->heaviest.from = from;
                matrix->heaviest.to = to;
                matrix->heaviest.bytes = bytes;
            }
        }
    }
}

static void write_figures(FILE *stream, const struct matrix *matrix)
{
    fputs("\n  sent ", stream);
    for (int to = 0; to < matrix->bands; to++)
        fprintf(stream, "     to %d", to);
    for (int from = 0; from < matrix->bands; from++) {
        fprintf(stream, "\n  by %d ", from);
        for (int to = 0; to < matrix->bands; to++)
            fprintf(stream, " %8s",
                    matrix->bytes[from][to] ? as_bytes(matrix->bytes[from][to]).text : "-");
    }
    fputc('\n', stream);
}

static void write_shades(FILE *stream, const struct run *run, const struct matrix *matrix)
{
    static const char shades[] = "#+:."; /* each for a quarter of the one before */
    const int last_shade = (int)strlen(shades) - 1;
    fprintf(stream, "\n  sent: %s in all, and the most from rank %d to rank %d, %s\n%13s",
            as_bytes(matrix->total).text, matrix->heaviest.from, matrix->heaviest.to,
            as_bytes(matrix->heaviest.bytes).text, "by \\ to");
    for (int to = 0; to < matrix->bands; to += 2)
        fprintf(stream, to + 2 < matrix->bands ? "  %-4d" : "  %d", to * matrix->width);
    for (int from = 0; from < matrix->bands; from++) {
        fprintf(stream, "\n%13s", band_name(band_at(run, matrix->width, from)).text);
        for (int to = 0; to < matrix->bands; to++) {
            int64_t bytes = matrix->bytes[from][to];
            int shade = 0;
            while (shade < last_shade && bytes <= matrix->most >> 2 * (shade + 1))
                shade++;
            fprintf(stream, "  %c", bytes ? shades[shade] : ' ');
        }
        if (from <= last_shade)
            fprintf(stream, " | %c <= %s", shades[from], as_bytes(matrix->most >> 2 * from).text);
        else
            fputs(" |", stream);
    }
    fputc('\n', stream);
}

void profile_write(FILE *stream, const struct run *run)
{
    fprintf(stream, "%s: profile of %d rank%s, for the %s after MPI_Init\n",
            program_invocation_short_name, run->size, run->size == 1 ? "" : "s",
            as_time(run->duration).text);
    (run->size <= MAX_ROWS ? write_wide_bars : write_narrow_bars)(stream, run);
    write_imbalance(stream, run);
    write_sites(stream, run);
    struct matrix matrix = {0};
    fill_matrix(&matrix, run);
    if (matrix.total == 0)
        fputs("\n  No data was sent.\n", stream);
    else if (run->size <= MAX_RANKS_IN_FIGURES)
        write_figures(stream, &matrix);
    else
        write_shades(stream, run, &matrix);
}
