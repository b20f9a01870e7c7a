#include "coll/logbook.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "net/remote.h"
#include "progress/progress.h"

#define PATIENCE (3 * SECOND)
#define NAP (200 * MICROSECOND)

/* A point in the sequence of a communicator's collectives. The context is the keeper's own. */
struct point {
    int context;
    enum channel channel;
    int64_t number;
};

static struct entry {
    struct point point;
    struct logged_call call;
} entries[1024];
static size_t added;

struct question {
    struct point point;
    int asker;
    int serial; /* an answer may come after its asker has given up */
};

struct errand {
    struct net_watch watch;
    struct question question;
};

static struct answer {
    int serial;
    bool is_known;
    struct peers_call call;
} latest_answer;

static bool is_open;

static struct point point_of(int context, enum channel channel, int64_t tag)
{
    return (struct point){context, channel, label_number(channel, tag)};
}

void logbook_add(const struct comm *comm, enum channel channel, int64_t tag,
                 struct call_label label)
{
    entries[added++ % COUNT_OF(entries)] =
        (struct entry){point_of(comm->context, channel, tag), {label, site_now}};
}

static const struct logged_call *find(struct point point)
{
    for (size_t age = 1; age <= MIN(added, COUNT_OF(entries)); age++) {
        const struct entry *entry = &entries[(added - age) % COUNT_OF(entries)];
        if (memcmp(&entry->point, &point, sizeof point) == 0)
            return &entry->call;
    }
    return NULL;
}

const struct logged_call *logbook_find(const struct route *route)
{
    return find(point_of(route->comm->context, route->channel, route->tag));
}

/* Not the wait loop, since that may be what is asking. */
static void pass_time(void)
{
    if (!progress_poll())
        nanosleep(&(struct timespec){.tv_nsec = NAP}, NULL);
}

static void tell(int rank, enum remote_topic topic, const void *message, size_t size)
{
    struct net_op op;
    for (remote_tell(&op, rank, topic, message, size); op.state == NET_PENDING;)
        pass_time();
}

static void answer_question(struct net_watch *watch)
{
    struct errand *errand = CONTAINER_OF(watch, struct errand, watch);
    const struct logged_call *call = find(errand->question.point);
    struct answer answer;
    memset(&answer, 0, sizeof answer); /* its padding travels too */
    answer.serial = errand->question.serial;
    answer.is_known = call;
    if (call)
        answer.call = (struct peers_call){
            call->label, SITE_ROW(call->site, "%s", label_arguments(call->label).text)};
    tell(errand->question.asker, REMOTE_LOGBOOK_ANSWER, &answer, sizeof answer);
    free(errand);
}

static void on_question(const void *message, size_t size)
{
    struct errand *errand = memory_alloc(1, sizeof *errand);
    memcpy(&errand->question, message, size);
    errand->watch.resume = answer_question;
    net_fire_watch(&errand->watch);
}

static void on_answer(const void *message, size_t size)
{
    memcpy(&latest_answer, message, size);
}

bool logbook_ask(const struct route *route, struct peers_call *call)
{
    static int serial;
    if (!is_open)
        return false;
    const struct comm *comm = route->comm;
    struct question question = {
        point_of(comm->peer_contexts[route->peer], route->channel, route->tag), job.rank, ++serial};
    tell(comm->peers->members[route->peer], REMOTE_LOGBOOK_QUESTION, &question, sizeof question);
    for (int64_t deadline = clock_nanoseconds() + PATIENCE; latest_answer.serial != question.serial;
         pass_time())
        if (clock_nanoseconds() > deadline)
            return false;
    *call = latest_answer.call;
    return latest_answer.is_known;
}

void logbook_open(void)
{
    remote_listen(REMOTE_LOGBOOK_QUESTION, on_question);
    remote_listen(REMOTE_LOGBOOK_ANSWER, on_answer);
    is_open = true;
}

void logbook_close(void)
{
    is_open = false;
}
