#include "mpirun/recording.h"

#include "base/clock.h"
#include "base/debuginfo.h"
#include "base/memory_file.h"
#include "mpirun/collector.h"
#include "mpirun/courier.h"
#include "mpirun/environment.h"
#include "mpirun/timeline/page.h"
#include "mpirun/timeline/profile.h"
#include "mpirun/timeline/trace_event.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_EVENTS 2000000 /* shared evenly among the ranks */

static enum {
    NOT_RECORDING,
    HERE,
    ELSEWHERE,
    FOR_ANOTHER,
} role;

static const struct options *wishes;
static struct run run;
static struct journal **journals; /* by rank; a remote rank's supervisor has only that one's */
static FILE *trace_files[TRACE_FORMATS];

static struct journal *map_journal(int file, int size, int64_t events)
{
    struct journal *journal =
        mmap(NULL, journal_size(size, events), PROT_READ | PROT_WRITE,
             file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED, file, 0);
    if (journal == MAP_FAILED)
        die_of_errno("make room for the ranks' records");
    APPEND(journal->version, JOURNAL_VERSION);
    journal->job_size = size;
    journal->event_capacity = events;
    return journal;
}

static struct journal *share_journal(int size, int64_t events, struct strings *environment)
{
    int file = must(memory_file_create("mpi-lite-journal", journal_size(size, events)),
                    "make a file in memory");
    char *path = text(MEMORY_FILE_PATH, getpid(), file);
    environment_set_value(environment, JOURNAL_VARIABLE, path);
    free(path);
    return map_journal(file, size, events);
}

static char *describe_command(const struct options *options)
{
    char *command = text("%s", "");
    for (const struct app *app = options->apps; app < options->apps + options->app_count; app++) {
        for (size_t i = 0; i < app->command.count; i++) {
            char *longer = text("%s%s%s", command,
                                i          ? " "
                                : *command ? " : "
                                           : "",
                                app->command.items[i]);
            free(command);
            command = longer;
        }
    }
    return command;
}

static int64_t events_for_each_of(int size)
{
    size_t limit = memory_file_limit();
    if (limit < journal_size(size, 1))
        die(STATUS_LAUNCH_FAILED, "recording needs files of %zu bytes, which `ulimit -f` forbids",
            journal_size(size, 1));
    size_t room = (limit - journal_size(size, 0)) / sizeof(struct journal_event);
    return (int64_t)MIN(room, (size_t)(MAX_EVENTS / size));
}

/* The files are made now, so that a wrong path does not cost the user a run. */
static bool begin(const struct options *options, const struct layout *layout)
{
    if (!options->profile && !options->traces[TRACE_PAGE] && !options->traces[TRACE_EVENTS])
        return false;
    int64_t events = events_for_each_of(layout->size);
    for (int format = 0; format < TRACE_FORMATS; format++) {
        const char *path = options->traces[format];
        if (path && !(trace_files[format] = fopen(path, "we")))
            die(STATUS_USAGE, "--trace: cannot write '%s': %s", path, strerror(errno));
        if (path)
            run.event_capacity = events;
    }
    wishes = options;
    run.size = layout->size;
    run.command = describe_command(options);
    run.ranks = allocate(run.size, sizeof *run.ranks);
    journals = allocate(run.size, sizeof(struct journal *));
    for (int rank = 0; rank < run.size; rank++)
        run.ranks[rank].host = layout->host_of_rank[rank];
    return true;
}

static void add_missing_journals(void)
{
    for (int rank = 0; rank < run.size; rank++)
        if (!journals[rank])
            journals[rank] = map_journal(-1, run.size, run.event_capacity);
}

bool recording_begin_here(const struct options *options, const struct layout *layout)
{
    if (begin(options, layout))
        role = HERE;
    return role == HERE;
}

void recording_begin_elsewhere(const struct options *options, const struct layout *layout,
                               struct strings *runtimes_environment)
{
    if (!begin(options, layout))
        return;
    role = ELSEWHERE;
    add_missing_journals();
    char *invitation = collector_open(journals, run.size, run.event_capacity);
    environment_set_value(runtimes_environment, COLLECTOR_VARIABLE, invitation);
    free(invitation);
}

void recording_begin_remote_rank(int rank, int size, struct strings *environment)
{
    const char *invitation = environment_get(environment, COLLECTOR_VARIABLE);
    int64_t events;
    if (invitation && courier_connect(invitation, rank, &events)) {
        role = FOR_ANOTHER;
        journals = allocate(1, sizeof(struct journal *));
        *journals = share_journal(size, events, environment);
        courier_start(*journals);
    }
    environment_unset(environment, COLLECTOR_VARIABLE);
}

void recording_add_rank(int rank, struct strings *environment)
{
    if (role == HERE)
        journals[rank] = share_journal(run.size, run.event_capacity, environment);
}

void recording_start(void)
{
    if (role == ELSEWHERE)
        collector_start();
    if (role == HERE)
        debuginfo_load(); /* while the ranks start, so as not to lengthen a short job */
}

void recording_note_exit(int child, int fatal_signal)
{
    if (role == HERE || role == FOR_ANOTHER) {
        journals[child]->exited = clock_nanoseconds();
        journals[child]->fatal_signal = fatal_signal;
    }
}

static bool write_traces(FILE *messages)
{
    const char *speaker = program_invocation_short_name;
    struct timeline timeline = timeline_make(&run);
    bool succeeded = true;
    signal(SIGXFSZ, SIG_IGN); /* to get an error instead; no child is left to inherit it */
    for (int format = 0; format < TRACE_FORMATS; format++) {
        FILE *file = trace_files[format];
        if (!file)
            continue;
        (format == TRACE_PAGE ? page_write : trace_event_write)(file, &run, &timeline);
        bool has_failed = ferror(file);
        if (fclose(file) != 0 || has_failed) {
            fprintf(messages, "%s: cannot write %s: %s\n", speaker, wishes->traces[format],
                    strerror(errno));
            succeeded = false;
        }
    }
    if (timeline.events_left_out)
        fprintf(messages,
                "%s: the timeline has each rank's first %" PRId64 " events, and leaves out %" PRId64
                " more\n",
                speaker, run.event_capacity, timeline.events_left_out);
    timeline_free(&timeline);
    return succeeded;
}

struct recording_outcome recording_finish(int status, const char *report)
{
    struct recording_outcome outcome = {0};
    if (role == FOR_ANOTHER)
        courier_finish();
    if (role != HERE && role != ELSEWHERE)
        return outcome;
    run.status = status;
    run.report = report;
    run.ended_at = role == ELSEWHERE ? collector_close() : clock_nanoseconds();
    add_missing_journals();
    for (int rank = 0; rank < run.size; rank++)
        run.ranks[rank].journal = journals[rank];
    run_summarize(&run);

    size_t length;
    FILE *messages = open_memstream(&outcome.message, &length);
    if (!messages)
        die_of_errno("make the profile");
    if (run.recorded_ranks == 0)
        fprintf(messages, "%s: nothing was recorded, since no rank got through MPI_Init\n",
                program_invocation_short_name);
    else if (wishes->profile)
        profile_write(messages, &run);
    outcome.failed = run.event_capacity && !write_traces(messages);
    must(fclose(messages), "make the profile");
    if (length == 0) {
        free(outcome.message);
        outcome.message = NULL;
    } else {
        outcome.message[length - 1] = '\0';
    }
    return outcome;
}
