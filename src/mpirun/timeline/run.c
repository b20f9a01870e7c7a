#include "mpirun/timeline/run.h"

#include "base/debuginfo.h"
#include "mpirun/util.h"

#include <stdlib.h>
#include <string.h>

/* Clocks drift, so the offset moves from the first one measured to the last. */
static int64_t on_our_clock(const struct journal *clock, int64_t time)
{
    struct journal_skew first = clock->first_skew, last = clock->last_skew;
    if (time >= last.time)
        return time + last.offset;
    if (time <= first.time)
        return time + first.offset;
    double part = (double)(time - first.time) / (double)(last.time - first.time);
    return time + first.offset + (int64_t)(part * (double)(last.offset - first.offset));
}

int64_t run_time(const struct run *run, const struct run_rank *rank, int64_t time)
{
    return on_our_clock(rank->clock, time) - run->origin;
}

static void find_records(struct run *run)
{
    run->origin = run->ended_at;
    for (struct run_rank *rank = run->ranks; rank < run->ranks + run->size; rank++) {
        rank->has_record = rank->journal->began != 0;
        if (!rank->has_record)
            continue;
        run->recorded_ranks++;
        run->is_crowded |= rank->journal->is_crowded;
        rank->site_count = MAX(0, MIN(rank->journal->site_count, JOURNAL_SITES));
        rank->sites = allocate(rank->site_count + 1, sizeof *rank->sites);
        const struct run_rank *first = run->ranks;
        while (!first->has_record || strcmp(first->host, rank->host) != 0)
            first++;
        rank->clock = first->journal;
        run->origin = MIN(run->origin, on_our_clock(rank->clock, rank->journal->began));
    }
}

/* One rank's site. */
struct entry {
    const struct journal_site *recorded;
    char *module;
    int *index;
    struct run_site site;
};

static int by_address(const void *one, const void *other)
{
    const struct entry *a = one, *b = other;
    int order = strcmp(a->module, b->module);
    return order ? order : ORDER(a->recorded->address, b->recorded->address);
}

static int by_line(const void *one, const void *other)
{
    const struct run_site *a = &((const struct entry *)one)->site;
    const struct run_site *b = &((const struct entry *)other)->site;
    int order = strcmp(a->location.text, b->location.text);
    order = order ? order : strcmp(a->call, b->call);
    return order ? order : strcmp(a->source, b->source);
}

static struct entry make_entry(const struct run_rank *rank, int index)
{
    const struct journal *journal = rank->journal;
    const struct journal_site *site = &journal->sites[index];
    bool has_module = site->module >= 0 && site->module < JOURNAL_MODULES;
    struct entry entry = {site,
                          text("%.*s", (int)sizeof *journal->modules,
                               has_module ? journal->modules[site->module] : ""),
                          .index = &rank->sites[index]};
    memcpy(entry.site.call, site->call, sizeof site->call - 1);
    return entry;
}

static void locate(struct entry *entry)
{
    struct code_place place = {0};
    if (*entry->module)
        place = debuginfo_find_in_file(entry->module, entry->recorded->address);
    entry->site.location = place.location;
    entry->site.source = place.source && *place.source != '/' && place.directory
                             ? text("%s/%s", place.directory, place.source)
                             : text("%s", place.source ? place.source : "");
}

static void merge_sites(struct run *run)
{
    size_t count = 0;
    for (int rank = 0; rank < run->size; rank++)
        count += run->ranks[rank].site_count;
    struct entry *entries = allocate(count + 1, sizeof *entries), *end = entries;
    for (int rank = 0; rank < run->size; rank++)
        for (int index = 0; index < run->ranks[rank].site_count; index++)
            *end++ = make_entry(&run->ranks[rank], index);

    qsort(entries, count, sizeof *entries, by_address);
    for (struct entry *entry = entries; entry < end; entry++) {
        if (entry > entries && by_address(entry - 1, entry) == 0) {
            entry->site.location = entry[-1].site.location;
            entry->site.source = entry[-1].site.source;
        } else {
            locate(entry);
        }
    }

    qsort(entries, count, sizeof *entries, by_line);
    run->sites = allocate(count + 1, sizeof *run->sites);
    for (struct entry *entry = entries; entry < end; entry++) {
        if (entry == entries || by_line(entry - 1, entry) != 0)
            run->sites[run->site_count++] = entry->site;
        struct run_site *site = &run->sites[ *entry->index = run->site_count - 1];
        site->count += entry->recorded->count;
        site->bytes += entry->recorded->bytes;
        site->time += entry->recorded->time;
        free(entry->module);
    }
    free(entries);
}

/* The calls that never returned count until the rank's end. */
static void add_up_times(struct run *run, struct run_rank *rank)
{
    const struct journal *journal = rank->journal;
    int64_t last = journal->finished ? journal->finished : journal->exited;
    rank->began = run_time(run, rank, journal->began);
    rank->ended = MAX(rank->began, last ? run_time(run, rank, last) : run->ended_at - run->origin);
    rank->time_in_mpi = journal->time_in_mpi;
    if (journal->in_mpi_since)
        rank->time_in_mpi += rank->ended - run_time(run, rank, journal->in_mpi_since);
    rank->time_in_mpi = MAX(0, MIN(rank->time_in_mpi, rank->ended - rank->began));
    for (const struct journal_call *call = journal->calls; call < journal->calls + JOURNAL_LANES;
         call++) {
        int site = call->began ? run_site_of(rank, call->site) : -1;
        if (site >= 0)
            run->sites[site].time += MAX(0, rank->ended - run_time(run, rank, call->began));
    }
    run->duration = MAX(run->duration, rank->ended);
}

void run_summarize(struct run *run)
{
    find_records(run);
    merge_sites(run);
    for (struct run_rank *rank = run->ranks; rank < run->ranks + run->size; rank++)
        if (rank->has_record)
            add_up_times(run, rank);
}

struct run_traffic run_traffic(const struct run *run, int from, int to)
{
    const struct journal_traffic *out = &run->ranks[from].journal->traffic[to];
    const struct journal_traffic *back = &run->ranks[to].journal->traffic[from];
    return (struct run_traffic){out->messages, out->sent + back->fetched, out->collective};
}
