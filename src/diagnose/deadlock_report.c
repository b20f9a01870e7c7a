#include "diagnose/deadlock_report.h"

#include "base/error.h"
#include "base/once.h"
#include "base/settings.h"
#include "boot/job.h"

#define MAX_HINTS 4
#define MAX_CYCLE_SHOWN 8

/* The lowest rank of a cycle that the waits of `rank` lead into, or STALL_NOBODY. */
static int cycle_from(const struct stall *stalls, int rank)
{
    for (int steps = 0; steps < job.size && rank != STALL_NOBODY; steps++)
        rank = stalls[rank].awaited;
    if (rank == STALL_NOBODY)
        return rank;
    int lowest = rank;
    for (int next = stalls[rank].awaited; next != rank; next = stalls[next].awaited)
        lowest = MIN(lowest, next);
    return lowest;
}

/* Returns a bit for each kind of stall in it. */
static unsigned note_cycle(struct finding *finding, const struct stall *stalls, int first)
{
    char path[256] = "";
    unsigned kinds = 0;
    int length = 0;
    int rank = first;
    do {
        kinds |= 1U << stalls[rank].kind;
        if (++length < MAX_CYCLE_SHOWN || stalls[rank].awaited == first)
            APPEND(path, "%d -> ", rank);
        else if (length == MAX_CYCLE_SHOWN)
            APPEND(path, "... -> ");
        rank = stalls[rank].awaited;
    } while (rank != first);
    if (length == 1)
        finding_note(finding, "Rank %d waits for itself.", first);
    else
        finding_note(finding, "The ranks wait for each other in a cycle: %s%d.", path, first);
    return kinds;
}

/* A hint points to a message that was sent, or to another cause than the order of the calls. */
static void note_cycle_and_cure(struct finding *finding, const struct stall *stalls, bool has_hint)
{
    int first = STALL_NOBODY;
    for (int rank = 0; rank < job.size && first == STALL_NOBODY; rank++)
        first = cycle_from(stalls, rank);
    unsigned kinds = first == STALL_NOBODY ? 0 : note_cycle(finding, stalls, first);
    const unsigned sends = 1U << STALL_SEND | 1U << STALL_SMALL_SEND;
    if (kinds == 1U << STALL_RECEIVE && !has_hint) {
        finding_note(finding,
                     "Each receives before it sends. Let one send first, or use MPI_Sendrecv.");
    } else if (kinds && !(kinds & ~sends)) {
        finding_note(finding,
                     "A send may wait until its receive has begun, and a large one always does.");
        finding_note(finding, "Let one rank receive first, or use MPI_Sendrecv or MPI_Irecv.");
    }
}

/* Returns whether that rank left without MPI_Finalize. */
static bool note_departed_rank(struct finding *finding, const struct stall *stalls)
{
    for (int rank = 0; rank < job.size; rank++) {
        int awaited = stalls[rank].awaited;
        if (awaited != STALL_NOBODY && stalls[awaited].kind == STALL_FINALIZE) {
            bool exited = strcmp(stalls[awaited].row.call, STALL_EXIT_CALL) == 0;
            finding_note(finding, "Rank %d waits for rank %d, which has %s.", rank, awaited,
                         exited ? "exited without calling MPI_Finalize" : "finished");
            return exited;
        }
    }
    return false;
}

static bool any_stall(const struct stall *stalls, enum stall_kind kind)
{
    for (int rank = 0; rank < job.size; rank++)
        if (stalls[rank].kind == kind)
            return true;
    return false;
}

void deadlock_report(const struct stall *stalls)
{
    struct finding finding;
    once_await_last_word();
    finding_begin(&finding, "deadlock", "deadlock: no rank can go on");
    finding.is_crowded = job.size > FINDING_MAX_RANKS_APART;
    int hints = 0;
    for (const struct stall *stall = stalls; stall < stalls + job.size; stall++) {
        finding_add(&finding, &stall->row);
        for (size_t i = 0; i < COUNT_OF(stall->hints); i++)
            if (*stall->hints[i] && hints++ < MAX_HINTS)
                finding_note(&finding, "%s", stall->hints[i]);
    }
    note_cycle_and_cure(&finding, stalls, hints > 0);
    bool was_deserted = note_departed_rank(&finding, stalls);

    bool any_collective = any_stall(stalls, STALL_COLLECTIVE);
    if (any_collective)
        finding_note(&finding,
                     "All ranks of a communicator must call its collectives, in the same order.");
    const char *excuse = any_stall(stalls, STALL_SMALL_SEND) ? "small messages are buffered"
                         : any_collective && settings.check
                             ? "some ranks can leave a collective early"
                             : NULL;
    if (excuse) {
        finding_note(&finding, "Without --check this may seem to work, because %s.", excuse);
        finding_note(&finding,
                     "MPI does not promise that, and another MPI or a larger run may hang.");
    }
    error_end_job(was_deserted ? STATUS_MPI_ERROR : STATUS_DEADLOCK, &finding);
}
