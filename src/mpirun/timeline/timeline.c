#include "mpirun/timeline/timeline.h"

#include "mpirun/util.h"

#include <stdlib.h>

/* A copy of an event, in the run's times and sites. */
struct step {
    struct journal_event event;
    int rank, lane;
    int span;             /* the call that it is a part of */
    int occurrence;       /* of a collective, in its series */
    struct step *partner; /* the other end of a message */
    bool is_placed;
};

/* The steps of each rank in turn. */
struct steps {
    struct step *all;
    int count;
    int *first, *first_lane; /* by rank, and one more for the end */
};

static int event_count_of(const struct run *run, const struct run_rank *rank)
{
    return rank->has_record ? (int)MAX(0, MIN(rank->journal->event_count, run->event_capacity)) : 0;
}

static bool convert(const struct run *run, const struct run_rank *rank, struct journal_event *event)
{
    event->time = run_time(run, rank, event->time);
    if (event->lane >= JOURNAL_LANES)
        return false;
    if (event->kind == EVENT_SEND || event->kind == EVENT_RECEIVE)
        return event->message.peer >= 0 && event->message.peer < run->size;
    if (event->kind != EVENT_CALL)
        return event->kind == EVENT_COLLECTIVE;
    event->call.began = run_time(run, rank, event->call.began);
    event->call.site = run_site_of(rank, event->call.site);
    return event->call.site >= 0;
}

static void add_rank(struct timeline *timeline, struct steps *steps, const struct run *run,
                     int number)
{
    const struct run_rank *rank = &run->ranks[number];
    int calls[JOURNAL_LANES] = {0}, lanes = 1;
    for (int i = 0, count = event_count_of(run, rank); i < count; i++) {
        struct journal_event event = journal_events(rank->journal, run->size)[i];
        if (!convert(run, rank, &event))
            continue;
        steps->all[steps->count++] = (struct step){event, number, timeline->lane_count + event.lane,
                                                   .span = calls[event.lane]};
        calls[event.lane] += event.kind == EVENT_CALL;
        lanes = MAX(lanes, event.lane + 1);
    }
    for (int lane = lanes; lane < JOURNAL_LANES; lane++)
        if (rank->journal->calls[lane].began)
            lanes = lane + 1;
    timeline->lanes = resize(timeline->lanes, timeline->lane_count + lanes, sizeof(struct lane));
    for (int lane = 0; lane < lanes; lane++)
        timeline->lanes[timeline->lane_count++] =
            (struct lane){number, lane, .spans = allocate(calls[lane] + 1, sizeof(struct span))};
    timeline->events_left_out += rank->journal->events_left_out;
    steps->first[number + 1] = steps->count;
    steps->first_lane[number + 1] = timeline->lane_count;
}

typedef int comparison(const void *, const void *);
#define STEP(pointer) (*(const struct step *const *)(pointer))

/* A sorted list that ends with NULL, for the caller to free. */
static struct step **select_steps(const struct steps *steps, enum journal_kind kind,
                                  comparison *compare, int *count)
{
    struct step **list = allocate(steps->count + 1, sizeof(struct step *));
    *count = 0;
    for (struct step *step = steps->all; step < steps->all + steps->count; step++)
        if (step->event.kind == kind)
            list[(*count)++] = step;
    qsort(list, *count, sizeof(struct step *), compare);
    return list;
}

static int sender_of(const struct step *step)
{
    return step->event.kind == EVENT_SEND ? step->rank : step->event.message.peer;
}

static int receiver_of(const struct step *step)
{
    return step->event.kind == EVENT_SEND ? step->event.message.peer : step->rank;
}

static int compare_envelopes(const struct step *a, const struct step *b)
{
    int order = ORDER(sender_of(a), sender_of(b));
    order = order ? order : ORDER(receiver_of(a), receiver_of(b));
    order = order ? order : ORDER(a->event.context, b->event.context);
    return order ? order : ORDER(a->event.message.tag, b->event.message.tag);
}

static int by_matching_order(const void *one, const void *other)
{
    const struct step *a = STEP(one), *b = STEP(other);
    int order = compare_envelopes(a, b);
    order = order ? order : ORDER(a->event.message.posting, b->event.message.posting);
    return order ? order : ORDER(a, b);
}

/* Messages with one envelope do not overtake, so the nth send meets the nth receive posted. */
static void pair_messages(const struct steps *steps)
{
    struct step **sends = select_steps(steps, EVENT_SEND, by_matching_order, &(int){0});
    struct step **receives = select_steps(steps, EVENT_RECEIVE, by_matching_order, &(int){0});
    for (struct step **send = sends, **receive = receives; *send && *receive;) {
        int order = compare_envelopes(*send, *receive);
        if (order == 0) {
            (*send)->partner = *receive;
            (*receive)->partner = *send;
        }
        send += order <= 0;
        receive += order >= 0;
    }
    free(sends);
    free(receives);
}

/* The span after a lane's last holds the latest time in its open call. */
static void place(struct timeline *timeline, struct step *step)
{
    struct lane *lane = &timeline->lanes[step->lane];
    struct span *span = &lane->spans[lane->span_count];
    struct journal_event *event = &step->event;
    int64_t earliest = lane->span_count ? span[-1].ended : 0;
    event->time = MAX(event->time, earliest);
    if (event->kind == EVENT_RECEIVE && step->partner)
        event->time = MAX(event->time, step->partner->event.time);
    span->ended = MAX(span->ended, event->time);
    if (event->kind == EVENT_CALL) {
        span->began = MIN(MAX(event->call.began, earliest), span->ended);
        span->site = event->call.site;
        span->repeats = event->call.repeats;
        lane->span_count++;
    }
    step->is_placed = true;
}

static bool awaits_send(const struct step *step)
{
    return step->event.kind == EVENT_RECEIVE && step->partner && !step->partner->is_placed;
}

/* Hosts' clocks are known only to within a message's flight. So the steps are placed with each send
 * before its receive, and one that would come too early is put off. */
static void place_in_causal_order(struct timeline *timeline, const struct steps *steps, int size)
{
    int *next = allocate(size, sizeof *next);
    for (int rank = 0; rank < size; rank++)
        next[rank] = steps->first[rank];
    for (int placed = 0; placed < steps->count;) {
        int before = placed;
        struct step *blocked = NULL;
        for (int rank = 0; rank < size; rank++) {
            int end = steps->first[rank + 1];
            for (; next[rank] < end && !awaits_send(&steps->all[next[rank]]); placed++)
                place(timeline, &steps->all[next[rank]++]);
            if (next[rank] < end)
                blocked = &steps->all[next[rank]];
        }
        if (placed == before && blocked) { /* a cycle, which only a wrong pair can make */
            blocked->partner->partner = NULL;
            blocked->partner = NULL;
        }
    }
    free(next);
}

static void add_unfinished_call(const struct run *run, struct lane *lane)
{
    const struct run_rank *rank = &run->ranks[lane->rank];
    const struct journal_call *call = &rank->journal->calls[lane->number];
    int site = call->began ? run_site_of(rank, call->site) : -1;
    if (site < 0)
        return;
    struct span *span = &lane->spans[lane->span_count];
    int64_t began = MAX(run_time(run, rank, call->began), lane->span_count ? span[-1].ended : 0);
    *span = (struct span){began, MAX(MAX(began, span->ended), rank->ended), 1, site};
    lane->span_count++;
    lane->unfinished = call;
}

static int by_time(const void *one, const void *other)
{
    int order = ORDER(STEP(one)->event.time, STEP(other)->event.time);
    return order ? order : ORDER(STEP(one), STEP(other));
}

static void list_messages(struct timeline *timeline, const struct steps *steps,
                          const struct run *run)
{
    int count;
    struct step **sends = select_steps(steps, EVENT_SEND, by_time, &count);
    timeline->messages = allocate(count + 1, sizeof *timeline->messages);
    for (int i = 0; i < count; i++) {
        const struct step *send = sends[i], *receive = send->partner;
        const struct run_rank *receiver = &run->ranks[receiver_of(send)];
        if (!receive && (!receiver->has_record || receiver->journal->events_left_out))
            continue; /* it may have been received all the same */
        timeline->messages[timeline->message_count++] =
            (struct message){send->lane,
                             receive ? receive->lane : steps->first_lane[receiver_of(send)],
                             send->event.message.tag,
                             send->event.message.bytes,
                             send->event.time,
                             receive ? receive->event.time : NOT_RECEIVED};
    }
    free(sends);
}

static int compare_collectives(const struct step *a, const struct step *b)
{
    int order = ORDER(a->event.series, b->event.series);
    return order ? order : ORDER(a->occurrence, b->occurrence);
}

static int by_collective(const void *one, const void *other)
{
    int order = compare_collectives(STEP(one), STEP(other));
    return order ? order : ORDER(STEP(one), STEP(other));
}

/* The nth call of a series is the same collective on every rank. */
static void tie_collectives(struct timeline *timeline, const struct steps *steps)
{
    int count;
    struct step **parts = select_steps(steps, EVENT_COLLECTIVE, by_collective, &count);
    for (int i = 1; i < count; i++)
        if (parts[i]->rank == parts[i - 1]->rank &&
            parts[i]->event.series == parts[i - 1]->event.series)
            parts[i]->occurrence = parts[i - 1]->occurrence + 1;
    qsort(parts, count, sizeof(struct step *), by_collective);
    timeline->knots = allocate(count + 1, sizeof *timeline->knots);
    for (int i = 0, tie = 0; i < count; i++) {
        const struct step *part = parts[i];
        tie += i > 0 && compare_collectives(parts[i - 1], part) != 0;
        if (part->span >= 0 && part->span < timeline->lanes[part->lane].span_count)
            timeline->knots[timeline->knot_count++] = (struct knot){tie, part->lane, part->span};
    }
    free(parts);
}

/* Where the events stop in the middle of a call, the span that follows is a later call's. */
static void detach_cut_calls(const struct timeline *timeline, const struct steps *steps,
                             const struct run *run)
{
    for (struct step *step = steps->all; step < steps->all + steps->count; step++)
        if (step->span == timeline->lanes[step->lane].span_count &&
            run->ranks[step->rank].journal->events_left_out)
            step->span = -1;
}

struct timeline timeline_make(const struct run *run)
{
    size_t most = 1;
    for (int rank = 0; rank < run->size; rank++)
        most += event_count_of(run, &run->ranks[rank]);
    struct steps steps = {allocate(most, sizeof *steps.all), 0,
                          allocate(run->size + 1, sizeof(int)),
                          allocate(run->size + 1, sizeof(int))};
    struct timeline timeline = {.lanes = allocate(run->size, sizeof(struct lane))};
    for (int rank = 0; rank < run->size; rank++)
        add_rank(&timeline, &steps, run, rank);
    pair_messages(&steps);
    place_in_causal_order(&timeline, &steps, run->size);
    detach_cut_calls(&timeline, &steps, run);
    for (int lane = 0; lane < timeline.lane_count; lane++)
        add_unfinished_call(run, &timeline.lanes[lane]);
    list_messages(&timeline, &steps, run);
    tie_collectives(&timeline, &steps);
    free(steps.all);
    free(steps.first);
    free(steps.first_lane);
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    for (int lane = 0; lane < timeline->lane_count; lane++)
        free(timeline->lanes[lane].spans);
    free(timeline->lanes);
    free(timeline->messages);
    free(timeline->knots);
}
