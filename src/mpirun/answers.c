#include "mpirun/answers.h"

#include "base/memory_file.h"
#include "base/whereabouts.h"
#include "mpirun/children.h"
#include "mpirun/environment.h"

#include <unistd.h>

enum {
    ANSWER_MS = 1000,
    ANSWER_MS_PER_RANK = 30, /* each takes a core to find out */
};

static int file = -1;
static char *path;
static const char **excuses; /* by rank, for want of an answer; NULL for one that was not asked */
static int job_size;
static int64_t due_until;

void answers_expect(int rank_count, struct strings *environment)
{
    if (file < 0) {
        file = must(memory_file_create("mpi-lite", 0), "make a file in memory");
        path = text(MEMORY_FILE_PATH, getpid(), file);
        job_size = rank_count;
        excuses = allocate(job_size, sizeof *excuses);
    }
    environment_set_value(environment, WHEREABOUTS_VARIABLE, path);
}

static struct whereabouts record_of(int rank)
{
    struct whereabouts record = {0}; /* the file may end before it, or within it */
    return pread(file, &record, sizeof record, whereabouts_place(rank)) > 0
               ? record
               : (struct whereabouts){0};
}

static void ask(const struct child *child)
{
    pid_t joined = record_of(child->number).process;
    if (child_is_running(child))
        kill(joined ? joined : child->pid, WHEREABOUTS_SIGNAL);
    if (child->number < job_size)
        excuses[child->number] = !child_is_running(child)   ? "has exited"
                                 : !child_has_joined(child) ? "has not called MPI_Init"
                                                            : "does not answer";
}

void answers_request(void)
{
    if (file >= 0 && !children_any(child_has_joined))
        return; /* it is no MPI program */
    due_until = now_ms() + ANSWER_MS + (int64_t)ANSWER_MS_PER_RANK * children.count;
    for (int i = 0; i < children.count; i++)
        ask(&children.items[i]);
}

static bool owes_answer(const struct child *child)
{
    return child_is_inside_mpi(child) && !record_of(child->number).is_known;
}

bool answers_are_due(void)
{
    return now_ms() < due_until && (file < 0 || children_any(owes_answer));
}

void answers_add_rows(struct finding *finding)
{
    finding->is_crowded = job_size > FINDING_MAX_RANKS_APART;
    for (int rank = 0; rank < job_size && excuses[rank]; rank++) {
        struct whereabouts record = record_of(rank);
        if (!record.is_known)
            record.row = row_make(rank, (struct location){""}, "", "%s", excuses[rank]);
        finding_add(finding, &record.row);
    }
}

const char *answers_crash_report(void)
{
    static char report[FINDING_TEXT_SIZE];
    return pread(file, report, sizeof report - 1, 0) > 0 && *report ? report : NULL;
}
