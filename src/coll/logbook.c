#include "coll/logbook.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "net/remote.h"
#include "progress/progress.h"

#define PATIENCE (3 * SECOND)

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

struct answer {
    int serial;
    bool is_known;
    struct peers_call call;
};

/* A question or an answer on its way out, for which nobody waits. */
struct errand {
    struct task task;
    struct net_op op;
    struct question question;
    struct answer answer;
};

static int latest_serial;
static struct answer latest_answer;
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

static bool has_left(struct task *task)
{
    struct errand *errand = CONTAINER_OF(task, struct errand, task);
    if (errand->op.state == NET_PENDING)
        return false;
    free(errand);
    return true;
}

static bool send_answer(struct task *task)
{
    struct errand *errand = CONTAINER_OF(task, struct errand, task);
    const struct logged_call *call = find(errand->question.point);
    struct answer *answer = &errand->answer;
    answer->serial = errand->question.serial;
    answer->is_known = call;
    if (call)
        answer->call = (struct peers_call){
            call->label, SITE_ROW(call->site, "%s", label_arguments(call->label).text)};
    remote_tell(&errand->op, errand->question.asker, REMOTE_LOGBOOK_ANSWER, answer, sizeof *answer);
    task->advance = has_left;
    return false;
}

static struct errand *begin_errand(const void *question, bool (*advance)(struct task *task))
{
    struct errand *errand = memory_zeroed(1, sizeof *errand);
    memcpy(&errand->question, question, sizeof errand->question);
    errand->task.advance = advance;
    progress_add_task(&errand->task);
    return errand;
}

static void on_question(const void *message, size_t)
{
    begin_errand(message, send_answer);
}

static void on_answer(const void *message, size_t size)
{
    struct answer answer;
    memcpy(&answer, message, size);
    if (answer.serial == latest_serial)
        latest_answer = answer;
}

bool logbook_ask(const struct route *route, struct peers_call *call)
{
    if (!is_open)
        return false;
    const struct comm *comm = route->comm;
    struct question question = {
        point_of(comm->peer_contexts[route->peer], route->channel, route->tag), job.rank,
        ++latest_serial};
    struct errand *errand = begin_errand(&question, has_left);
    remote_tell(&errand->op, comm->peers->members[route->peer], REMOTE_LOGBOOK_QUESTION,
                &errand->question, sizeof question);

    /* Not the wait loop, since that may be what is asking. */
    for (int64_t began = clock_nanoseconds(); latest_answer.serial != question.serial;) {
        int64_t waited = clock_nanoseconds() - began;
        if (waited > PATIENCE)
            return false;
        if (!progress_poll())
            clock_nap(waited, MILLISECOND);
    }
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
