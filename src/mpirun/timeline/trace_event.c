#include "mpirun/timeline/trace_event.h"

#include "base/json.h"
#include "mpirun/util.h"

#include <inttypes.h>
#include <stdlib.h>

/* The format counts in microseconds. */
#define TIME "%" PRId64 ".%03d"
#define TIME_OF(nanoseconds) (nanoseconds) / 1000, (int)((nanoseconds) % 1000)

/* Viewers take process 0 for the kernel, and want no thread id twice. */
static void begin_event(FILE *stream, const struct timeline *timeline, int lane, char phase)
{
    fprintf(stream, "{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,", phase, timeline->lanes[lane].rank + 1,
            lane + 1);
}

static void write_names(FILE *stream, const struct run *run, const struct timeline *timeline,
                        int lane)
{
    int rank = timeline->lanes[lane].rank;
    char *name = text("rank %d on %s", rank, run->ranks[rank].host);
    fputs(lane ? ",\n" : "", stream);
    begin_event(stream, timeline, lane, 'M');
    fputs("\"name\":\"process_name\",\"args\":{\"name\":", stream);
    json_write_string(stream, name);
    fputs("}},\n", stream);
    begin_event(stream, timeline, lane, 'M');
    fprintf(stream, "\"name\":\"thread_name\",\"args\":{\"name\":\"rank %d\"}}", rank);
    free(name);
}

static void write_spans(FILE *stream, const struct run *run, const struct timeline *timeline,
                        int index)
{
    const struct lane *lane = &timeline->lanes[index];
    int *ties = allocate(lane->span_count + 1, sizeof *ties);
    for (const struct knot *knot = timeline->knots; knot < timeline->knots + timeline->knot_count;
         knot++)
        if (knot->lane == index)
            ties[knot->span] = knot->tie + 1;
    for (int i = 0; i < lane->span_count; i++) {
        const struct span *span = &lane->spans[i];
        fputs(",\n", stream);
        begin_event(stream, timeline, index, 'X');
        fprintf(stream,
                "\"ts\":" TIME ",\"dur\":" TIME ",\"cat\":\"call\",\"name\":", TIME_OF(span->began),
                TIME_OF(span->ended - span->began));
        json_write_string(stream, run->sites[span->site].call);
        fputs(",\"args\":{\"location\":", stream);
        json_write_string(stream, run->sites[span->site].location.text);
        if (span->repeats > 1)
            fprintf(stream, ",\"calls\":%" PRId64, span->repeats);
        if (ties[i])
            fprintf(stream, ",\"collective\":%d", ties[i]);
        fputs(lane->unfinished && i == lane->span_count - 1 ? ",\"unfinished\":true}}" : "}}",
              stream);
    }
    free(ties);
}

/* Each end of a flow belongs to the call that it lies in. */
static void write_message(FILE *stream, const struct timeline *timeline, int index)
{
    const struct message *message = &timeline->messages[index];
    bool was_received = message->received != NOT_RECEIVED;
    fputs(",\n", stream);
    begin_event(stream, timeline, message->from, was_received ? 's' : 'i');
    fprintf(stream,
            "\"ts\":" TIME ",\"cat\":\"message\",\"name\":\"%s\",\"id\":%d,"
            "\"args\":{\"to\":%d,\"tag\":%d,\"bytes\":%" PRId64 "}}",
            TIME_OF(message->sent), was_received ? "message" : "never received", index + 1,
            timeline->lanes[message->to].rank, message->tag, message->bytes);
    if (!was_received)
        return;
    fputs(",\n", stream);
    begin_event(stream, timeline, message->to, 'f');
    fprintf(stream,
            "\"ts\":" TIME ",\"cat\":\"message\",\"name\":\"message\",\"id\":%d,\"bp\":\"e\"}",
            TIME_OF(message->received), index + 1);
}

void trace_event_write(FILE *stream, const struct run *run, const struct timeline *timeline)
{
    fputs("{\"displayTimeUnit\":\"ns\",\"otherData\":{\"command\":", stream);
    json_write_string(stream, run->command);
    fprintf(stream, ",\"status\":%d,\"eventsLeftOut\":%" PRId64 "},\n\"traceEvents\":[\n",
            run->status, timeline->events_left_out);
    for (int lane = 0; lane < timeline->lane_count; lane++) {
        write_names(stream, run, timeline, lane);
        write_spans(stream, run, timeline, lane);
    }
    for (int message = 0; message < timeline->message_count; message++)
        write_message(stream, timeline, message);
    fputs("\n]}\n", stream);
}
