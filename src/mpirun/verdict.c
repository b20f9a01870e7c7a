#include "mpirun/verdict.h"

#include "base/finding_file.h"
#include "base/memory_file.h"
#include "base/whereabouts.h"
#include "mpirun/environment.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static int answers = -1;
static char *answers_path;
static const char **excuses; /* by rank; NULL for one that was not asked */
static int job_size;

void verdict_expect_answers(int rank_count, struct strings *environment)
{
    if (answers < 0) {
        answers = must(memory_file_create("mpi-lite", 0), "make a file in memory");
        answers_path = text(MEMORY_FILE_PATH, getpid(), answers);
        job_size = rank_count;
        excuses = allocate(job_size, sizeof *excuses);
    }
    environment_set_value(environment, WHEREABOUTS_VARIABLE, answers_path);
}

static struct whereabouts record_of(int rank)
{
    struct whereabouts record = {0};
    if (pread(answers, &record, sizeof record, whereabouts_place(rank)) < 0)
        record.is_known = false;
    return record;
}

void verdict_ask(int rank, pid_t process, const char *otherwise)
{
    pid_t joined = record_of(rank).process;
    if (process)
        kill(joined ? joined : process, WHEREABOUTS_SIGNAL);
    if (rank < job_size)
        excuses[rank] = otherwise;
}

bool verdict_has_answer(int rank)
{
    return record_of(rank).is_known;
}

const char *verdict_crash_report(void)
{
    static char report[FINDING_TEXT_SIZE];
    return pread(answers, report, sizeof report - 1, 0) > 0 && *report ? report : NULL;
}

static void add_whereabouts(struct finding *finding)
{
    finding->is_crowded = job_size > FINDING_MAX_RANKS_APART;
    for (int rank = 0; rank < job_size && excuses[rank]; rank++) {
        struct whereabouts record = record_of(rank);
        if (!record.is_known)
            record.row = row_make(rank, (struct location){""}, "", "%s", excuses[rank]);
        finding_add(finding, &record.row);
    }
}

char *verdict_deliver(const char *kind, char *cause)
{
    static struct finding finding;
    static char report[FINDING_TEXT_SIZE];
    const char *speaker = program_invocation_short_name;
    bool is_ours = starts_with(cause, speaker) && starts_with(cause + strlen(speaker), ": ");
    finding_begin(&finding, kind, "%s", is_ours ? cause + strlen(speaker) + 2 : cause);
    add_whereabouts(&finding);
    finding_file_add(&finding);
    if (finding.row_count == 0)
        return cause;
    finding_print(&finding, speaker, report);
    return report;
}
