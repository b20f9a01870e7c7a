/* viewer/data.js describes the data. */
#include "mpirun/timeline/page.h"

#include "base/json.h"
#include "base/text_file.h"
#include "mpirun/util.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DATA_MARK "@DATA@\n"

/* The build makes it from the folder viewer. */
static const unsigned char page[] = {
#embed "src/mpirun/page.html" suffix(, 0)
};

static const char *comma(int index)
{
    return index ? "," : "";
}

static void write_text(FILE *stream, const char *key, const char *value)
{
    fprintf(stream, "\"%s\":", key);
    json_write_string(stream, value);
    fputc(',', stream);
}

/* Empty if the file has gone, or has become too short. */
static char *source_line(const struct run_site *site)
{
    char *line = text_file_line(site->source, location_line(&site->location, &(int){0}));
    const char *start = line ? line + strspn(line, " \t") : "";
    char *shown = text("%.*s", (int)MIN(strcspn(start, "\r\n"), 200), start);
    free(line);
    return shown;
}

static void write_sites(FILE *stream, const struct run *run)
{
    for (int i = 0; i < run->site_count; i++) {
        const struct run_site *site = &run->sites[i];
        char *line = source_line(site);
        fprintf(stream, "%s\n{", comma(i));
        write_text(stream, "call", site->call);
        write_text(stream, "location", site->location.text);
        write_text(stream, "source", line);
        fprintf(stream, "\"count\":%" PRId64 ",\"bytes\":%" PRId64 ",\"time\":%" PRId64 "}",
                site->count, site->bytes, site->time);
        free(line);
    }
}

static void write_ranks(FILE *stream, const struct run *run)
{
    for (int i = 0; i < run->size; i++) {
        const struct run_rank *rank = &run->ranks[i];
        const struct journal *journal = rank->journal;
        bool is_cut = rank->has_record && journal->events_left_out;
        fprintf(stream, "%s\n{", comma(i));
        write_text(stream, "host", rank->host);
        write_text(stream, "signal", journal->fatal_signal ? strsignal(journal->fatal_signal) : "");
        write_text(stream, "state",
                   !rank->has_record   ? "unrecorded"
                   : journal->finished ? "finished"
                                       : "stopped");
        fprintf(stream,
                "\"began\":%" PRId64 ",\"ended\":%" PRId64 ",\"inMpi\":%" PRId64
                ",\"shownUntil\":%" PRId64 "}",
                rank->began, rank->ended, rank->time_in_mpi,
                is_cut ? run_time(run, rank, journal->full_since) : rank->ended);
    }
}

static void write_lanes(FILE *stream, const struct timeline *timeline)
{
    for (int i = 0; i < timeline->lane_count; i++) {
        const struct lane *lane = &timeline->lanes[i];
        const struct journal_call *call = lane->unfinished;
        fprintf(stream, "%s\n{\"rank\":%d,\"number\":%d,", comma(i), lane->rank, lane->number);
        if (call)
            fprintf(stream, "\"unfinished\":{\"awaits\":\"%s\",\"peer\":%d,\"tag\":%d},",
                    call->awaits == AWAITS_SEND      ? "send"
                    : call->awaits == AWAITS_RECEIVE ? "receive"
                                                     : "",
                    call->peer, call->tag);
        fputs("\"spans\":[", stream);
        for (int j = 0; j < lane->span_count; j++) {
            const struct span *span = &lane->spans[j];
            fprintf(stream, "%s%" PRId64 ",%" PRId64 ",%d,%" PRId64, comma(j),
                    span->began - (j ? span[-1].ended : 0), span->ended - span->began, span->site,
                    span->repeats);
        }
        fputs("]}", stream);
    }
}

static void write_messages(FILE *stream, const struct timeline *timeline)
{
    for (int i = 0; i < timeline->message_count; i++) {
        const struct message *message = &timeline->messages[i];
        fprintf(stream, "%s%" PRId64 ",%" PRId64 ",%d,%d,%d,%" PRId64, comma(i),
                message->sent - (i ? message[-1].sent : 0),
                message->received == NOT_RECEIVED ? -1 : message->received - message->sent,
                message->from, message->to, message->tag, message->bytes);
    }
}

static void write_ties(FILE *stream, const struct timeline *timeline)
{
    for (int i = 0; i < timeline->knot_count; i++) {
        const struct knot *knot = &timeline->knots[i];
        fputs(i == 0 ? "[" : knot->tie == knot[-1].tie ? "," : "],[", stream);
        fprintf(stream, "%d,%d", knot->lane, knot->span);
    }
    fputs(timeline->knot_count ? "]" : "", stream);
}

static void write_traffic(FILE *stream, const struct run *run)
{
    for (int from = 0, count = 0; from < run->size; from++) {
        for (int to = 0; to < run->size; to++) {
            struct run_traffic traffic = run_traffic(run, from, to);
            if (traffic.messages || traffic.direct || traffic.collective)
                fprintf(stream, "%s[%d,%d,%" PRId64 ",%" PRId64 ",%" PRId64 "]", comma(count++),
                        from, to, traffic.messages, traffic.direct, traffic.collective);
        }
    }
}

void page_write(FILE *stream, const struct run *run, const struct timeline *timeline)
{
    const char *head = (const char *)page;
    const char *mark = strstr(head, DATA_MARK);
    fprintf(stream, "%.*s{", (int)(mark - head), head);
    write_text(stream, "command", run->command);
    write_text(stream, "report", run->report);
    write_text(stream, "ending",
               run->status == 0                  ? "success"
               : run->status == STATUS_DEADLOCK  ? "deadlock"
               : run->status == STATUS_TIMED_OUT ? "timeout"
                                                 : "failure");
    fprintf(stream, "\"isCrowded\":%s,", run->is_crowded ? "true" : "false");
    fprintf(stream, "\"eventsPerRank\":%" PRId64 ",\"eventsLeftOut\":%" PRId64 ",\n\"sites\":[",
            run->event_capacity, timeline->events_left_out);
    write_sites(stream, run);
    fputs("],\n\"ranks\":[", stream);
    write_ranks(stream, run);
    fputs("],\n\"lanes\":[", stream);
    write_lanes(stream, timeline);
    fputs("],\n\"messages\":[", stream);
    write_messages(stream, timeline);
    fputs("],\n\"ties\":[", stream);
    write_ties(stream, timeline);
    fputs("],\n\"traffic\":[", stream);
    write_traffic(stream, run);
    fprintf(stream, "]}\n%s", mark + strlen(DATA_MARK));
}
