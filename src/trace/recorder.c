#include "trace/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "boot/host.h"
#include "boot/job.h"
#include "trace/sites.h"

/* Polls that follow each other more closely than this are one event. */
#define POLL_GAP (20 * MICROSECOND)

struct recorder recorder;

static size_t mapped_size;
static int open_calls;
static thread_local int depth;
static thread_local struct journal_call *own_call;

static struct journal *map_journal(const char *path)
{
    struct stat status;
    void *memory = MAP_FAILED;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file >= 0 && fstat(file, &status) == 0) {
        mapped_size = status.st_size;
        memory = mmap(NULL, mapped_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    if (memory == MAP_FAILED)
        error_warn("cannot record this rank in %s: %s", path, strerror(errno));
    if (file >= 0)
        close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

/* An MPI program that the rank starts inherits the variable, and must leave the journal alone. */
static bool take(struct journal *journal)
{
    return mapped_size >= sizeof *journal &&
           strncmp(journal->version, JOURNAL_VERSION, sizeof journal->version) == 0 &&
           journal->job_size == job.size && !atomic_exchange(&journal->is_taken, true);
}

void recorder_start(void)
{
    const char *path = getenv(JOURNAL_VARIABLE);
    struct journal *journal = path ? map_journal(path) : NULL;
    if (journal && take(journal)) {
        recorder = (struct recorder){journal, journal->event_capacity > 0};
        journal->is_crowded = host.crowded;
        journal->began = clock_nanoseconds();
    } else if (journal) {
        munmap(journal, mapped_size);
    }
}

void recorder_stop(void)
{
    if (!recorder.journal)
        return;
    while (depth)
        recorder_leave();
    recorder.journal->finished = clock_nanoseconds();
    munmap(recorder.journal, mapped_size);
    recorder = (struct recorder){0};
}

struct journal_call *recorder_call(void)
{
    return recorder.journal ? own_call : NULL;
}

void recorder_add(struct journal_event event)
{
    struct journal *journal = recorder.journal;
    int64_t count = journal->event_count;
    if (count == journal->event_capacity) {
        if (journal->events_left_out++ == 0)
            journal->full_since = own_call->began;
        return;
    }
    event.lane = (uint8_t)(own_call - journal->calls);
    journal_events(journal, job.size)[count] = event;
    atomic_store_explicit(&journal->event_count, count + 1, memory_order_release);
}

void recorder_enter(struct site site)
{
    struct journal *journal = recorder.journal;
    if (!journal || depth++ > 0 || open_calls == JOURNAL_LANES)
        return;
    struct journal_call *call = own_call = journal->calls;
    while (call->began)
        own_call = ++call;
    call->site = sites_find(journal, site);
    call->awaits = AWAITS_UNKNOWN;
    journal->sites[call->site].count++;
    call->began = clock_nanoseconds();
    if (open_calls++ == 0)
        journal->in_mpi_since = call->began;
}

static bool extend_poll(struct journal *journal, const struct journal_call *call, int64_t now)
{
    if (!sites_is_poll(call->site) || journal->event_count == 0 || journal->events_left_out)
        return false;
    struct journal_event *last = &journal_events(journal, job.size)[journal->event_count - 1];
    if (last->kind != EVENT_CALL || last->call.site != call->site ||
        last->lane != call - journal->calls || call->began - last->time > POLL_GAP)
        return false;
    last->time = now;
    last->call.repeats++;
    return true;
}

/* The call that starts the recorder began without it. */
void recorder_leave(void)
{
    struct journal *journal = recorder.journal;
    if (!journal || depth == 0 || --depth > 0 || !own_call)
        return;
    struct journal_call *call = own_call;
    int64_t now = clock_nanoseconds();
    journal->sites[call->site].time += now - call->began;
    if (--open_calls == 0) {
        journal->time_in_mpi += now - journal->in_mpi_since;
        journal->in_mpi_since = 0;
    }
    if (recorder.has_timeline && !extend_poll(journal, call, now))
        recorder_add(
            (struct journal_event){EVENT_CALL, .time = now, .call = {call->began, call->site, 1}});
    call->began = 0;
    own_call = NULL;
}
