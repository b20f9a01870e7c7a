/*
 * A token goes round the ranks, and stays with any that is not idle inside a wait. Its holder makes
 * sure that all it has sent has arrived, and that its wait still cannot end. The visit is quiet if
 * nothing has happened to the rank since the last one. As many quiet visits in a row as there are
 * ranks are the proof.
 */
#include "diagnose/deadlock.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "boot/job.h"
#include "diagnose/deadlock_report.h"
#include "net/control.h"
#include "p2p/brake.h"
#include "progress/generalized.h"

/* Only to keep the cost down: the proof does not depend on any time. */
#define PATIENCE (50 * MILLISECOND)

struct token {
    int quiet_visits;
    int braked_visits; /* of those, the ones to a rank that only the brake on floods holds up */
};

struct letter {
    enum {
        LETTER_TOKEN, /* a struct token follows */
        LETTER_PING,  /* the sorted tags of the sends that are pending to its receiver follow */
        LETTER_ECHO,  /* `value` is whether one of those has met its receive */
        LETTER_QUESTION,
        LETTER_ANSWER, /* a struct stall follows */
    } kind;
    int sender;
    int64_t value;
};

static struct {
    int own_threads;
    uint64_t waits;    /* that have gone idle, and transfers that were found to be moving */
    uint64_t activity; /* grows with everything that happens to this rank */
    int64_t active_at;

    enum {
        TOKEN_AWAY,
        TOKEN_HELD,
        TOKEN_SETTLING,     /* until the flush and the echoes are through */
        TOKEN_CALLING_ROLL, /* until every waiting thread has tested its condition again */
    } stage;
    struct token token;
    bool is_braked; /* any of the threads that have answered the roll call */
    int echoes_due;
    uint64_t roll_call; /* even; a wait's mark is this once it has heard, and 1 more once it has
                           answered */
    int answers;
    uint64_t activity_at_start, activity_at_last_visit;
    int threads_at_last_visit;

    struct stall *stalls; /* once this rank has the proof */
    int stall_count;
} watch;

int deadlock_count_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (int)tasks.st_nlink - 2 : 0;
}

static void post(int rank, int kind, int64_t value, const void *body, size_t size)
{
    struct letter *letter = memory_zeroed(1, sizeof *letter + size);
    *letter = (struct letter){kind, job.rank, value};
    if (size)
        memcpy(letter + 1, body, size);
    control_send(rank, letter, sizeof *letter + size);
    free(letter);
}

static int compare_tags(const void *first, const void *second)
{
    return ORDER(*(const uint64_t *)first, *(const uint64_t *)second);
}

static int compare_pending(const void *first, const void *second)
{
    const struct net_pending *a = first;
    const struct net_pending *b = second;
    return a->destination != b->destination ? a->destination - b->destination
                                            : compare_tags(&a->tag, &b->tag);
}

static void begin_settling(void)
{
    watch.stage = TOKEN_SETTLING;
    watch.activity_at_start = watch.activity;
    size_t count = 0;
    struct net_pending *pending = net_list_pending(&count);
    qsort(pending, count, sizeof *pending, compare_pending);
    uint64_t *tags = memory_alloc(count, sizeof *tags);
    const struct net_pending *next = pending;
    for (int rank = NET_RECEIVING; rank < job.size; rank++) {
        size_t tag_count = 0;
        for (; next < pending + count && next->destination == rank; next++)
            if (tag_count == 0 || tags[tag_count - 1] != next->tag)
                tags[tag_count++] = next->tag;
        if (rank != NET_RECEIVING && net_is_connected(rank)) {
            post(rank, LETTER_PING, 0, tags, tag_count * sizeof *tags);
            watch.echoes_due++;
        }
    }
    net_flush();
    free(tags);
    free(pending);
}

static bool matches_any(const struct net_pending *receive, const uint64_t *tags, size_t count)
{
    if (receive->mask == UINT64_MAX)
        return bsearch(&receive->tag, tags, count, sizeof *tags, compare_tags);
    for (size_t i = 0; i < count; i++)
        if (((tags[i] ^ receive->tag) & receive->mask) == 0)
            return true;
    return false;
}

/* A large message moves for long with no completion, but its send and its receive both show. */
static bool is_receiving_any(const uint64_t *tags, size_t tag_count)
{
    if (tag_count == 0)
        return false;
    size_t count = 0;
    struct net_pending *pending = net_list_pending(&count);
    bool found = false;
    for (size_t i = 0; i < count && !found; i++)
        found =
            pending[i].destination == NET_RECEIVING && matches_any(&pending[i], tags, tag_count);
    free(pending);
    return found;
}

static void read_letter(const struct letter *letter, size_t size, const struct wait *wait)
{
    switch (letter->kind) {
    case LETTER_TOKEN:
        watch.stage = TOKEN_HELD;
        memcpy(&watch.token, letter + 1, sizeof watch.token);
        break;
    case LETTER_PING:
        post(letter->sender, LETTER_ECHO,
             is_receiving_any((const uint64_t *)(letter + 1),
                              (size - sizeof *letter) / sizeof(uint64_t)),
             NULL, 0);
        break;
    case LETTER_ECHO:
        watch.echoes_due--;
        watch.waits += letter->value;
        break;
    case LETTER_QUESTION: {
        struct stall stall;
        stall_describe(wait, &stall);
        post(letter->sender, LETTER_ANSWER, 0, &stall, sizeof stall);
        break;
    }
    case LETTER_ANSWER:
        memcpy(&watch.stalls[letter->sender], letter + 1, sizeof *watch.stalls);
        if (++watch.stall_count == job.size)
            deadlock_report(watch.stalls);
        break;
    }
}

static void end_visit(int threads)
{
    bool is_quiet =
        watch.activity == watch.activity_at_last_visit && threads == watch.threads_at_last_visit;
    watch.activity_at_last_visit = watch.activity;
    watch.threads_at_last_visit = threads;
    struct token *token = &watch.token;
    *token = is_quiet
                 ? (struct token){token->quiet_visits + 1, token->braked_visits + watch.is_braked}
                 : (struct token){0};
    watch.stage = TOKEN_AWAY;
    if (token->quiet_visits >= job.size && watch.is_braked)
        brake_lift();
    if (token->quiet_visits < job.size || token->braked_visits) {
        post((job.rank + 1) % job.size, LETTER_TOKEN, 0, token, sizeof *token);
        return;
    }
    watch.stalls = memory_alloc(job.size, sizeof *watch.stalls);
    for (int rank = 0; rank < job.size; rank++)
        post(rank, LETTER_QUESTION, 0, NULL, 0);
}

/*
 * Below MPI_THREAD_MULTIPLE, no other thread may call MPI while this one waits. But programs do
 * complete a generalized request that way.
 */
static int threads_that_may_call(void)
{
    return lock_is_enabled() || generalized_alive ? deadlock_count_threads() - watch.own_threads
                                                  : 1;
}

/* Returns whether the wait should test its condition now. */
static bool advance_visit(struct wait *wait)
{
    bool is_settled = watch.echoes_due == 0 && net_is_flushed();
    if (watch.stage == TOKEN_AWAY || !is_settled)
        return false;
    if (watch.stage == TOKEN_HELD || watch.activity != watch.activity_at_start) {
        begin_settling();
        return true;
    }
    if (watch.stage == TOKEN_SETTLING) {
        watch.stage = TOKEN_CALLING_ROLL;
        watch.roll_call += 2;
        watch.answers = 0;
        watch.is_braked = false;
    }
    if (wait->idle_mark < watch.roll_call) {
        wait->idle_mark = watch.roll_call;
        return true;
    }
    watch.answers += wait->idle_mark == watch.roll_call;
    wait->idle_mark = watch.roll_call + 1;
    watch.is_braked |= wait->subject.kind == SUBJECT_BRAKE;
    if (watch.answers != threads_that_may_call())
        return false;
    end_visit(watch.answers);
    return watch.is_braked;
}

static bool has_been_idle(int64_t now)
{
    uint64_t activity = watch.waits + net_completions();
    if (activity != watch.activity) {
        watch.activity = activity;
        watch.active_at = now;
    }
    return now - watch.active_at >= PATIENCE;
}

static bool on_idle(struct wait *wait, int64_t now)
{
    if (!wait->idle_mark) {
        wait->idle_mark = 1;
        watch.waits++;
    }
    if (!has_been_idle(now))
        return false;
    size_t size = 0;
    for (struct letter *letter; (letter = control_receive(&size)); free(letter))
        read_letter(letter, size, wait);
    return has_been_idle(now) && advance_visit(wait);
}

void deadlock_watch(int own_threads)
{
    watch.own_threads = own_threads;
    watch.stage = job.rank == 0 ? TOKEN_HELD : TOKEN_AWAY;
    wait_set_idle_hook(on_idle);
}
