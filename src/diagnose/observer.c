#include "diagnose/observer.h"

#include <pthread.h>
#include <sched.h>
#include <string.h>

#include "base/error.h"
#include "base/lock.h"
#include "base/mistake.h"
#include "base/once.h"
#include "base/settings.h"
#include "coll/roll_call.h"
#include "trace/recorder.h"

atomic_bool observer_enabled;

static bool checks_threads, records;
static bool any_thread_may_call;
static pthread_t main_thread;

/* The entry point that some thread is in, and a moment later its caller. */
static const char *_Atomic occupant;
static const void *_Atomic occupants_caller;

struct visit {
    int depth;
    bool is_occupant, is_recorded;
};

/* This thread's outermost call. Inlined, each use of it would call the dynamic linker again. */
static NEVER_INLINE struct visit *this_visit(void)
{
    static thread_local struct visit visit;
    return &visit;
}

void observer_become_main_thread(void)
{
    main_thread = pthread_self();
}

bool observer_is_main_thread(void)
{
    return pthread_equal(pthread_self(), main_thread);
}

void observer_start(int thread_level)
{
    lock_enabled = thread_level == MPI_THREAD_MULTIPLE;
    checks_threads = settings.check && !lock_enabled;
    any_thread_may_call = thread_level == MPI_THREAD_SERIALIZED;
    observer_become_main_thread();
    records = recorder.journal != NULL;
    settings.watched = settings.check || records;
    observer_enabled = lock_enabled || settings.watched;
}

/* The standard lets any thread make these calls at any time. */
static bool is_always_safe(const char *function)
{
    static const char *const prefixes[] = {
        "PMPI_Initialized",  "PMPI_Finalized",           "PMPI_Query_thread", "PMPI_Is_thread_main",
        "PMPI_Get_version",  "PMPI_Get_library_version", "PMPI_Abi_",         "PMPI_Info_",
        "PMPI_Session_",     "PMPI_Errhandler_",         "PMPI_Error_",       "PMPI_Add_error_",
        "PMPI_Remove_error_"};
    /* Two letters rule out most, which matters since every recorded call comes here. */
    const size_t stem = strlen("PMPI_");
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (function[stem] == prefixes[i][stem] && function[stem + 1] == prefixes[i][stem + 1] &&
            strncmp(function, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

static void describe(struct finding *finding, struct site site, const char *fault)
{
    mistake_begin(finding, "thread-level", site, fault);
    finding_note(finding,
                 "Call MPI from one thread, or ask MPI_Init_thread for MPI_THREAD_MULTIPLE.");
}

[[noreturn]] COLD static void end_for_overlap(struct site site, struct site other)
{
    struct finding finding;
    once_await_last_word();
    describe(&finding, site, "another thread is in MPI too, which the thread level does not allow");
    struct row row = SITE_ROW(other, "in the other thread");
    finding_add(&finding, &row);
    error_end_job(STATUS_MPI_ERROR, &finding);
}

COLD static void warn_of_other_thread(struct site site)
{
    if (is_always_safe(site.function) || !once_at("thread-level", site))
        return;
    struct finding finding;
    describe(&finding, site, "the thread level allows calls only from the thread that started MPI");
    error_warn_of(&finding);
}

/* False if the call may go on beside another thread's. */
static bool occupy(struct site site)
{
    for (const char *other = NULL;
         unlikely(!atomic_compare_exchange_strong(&occupant, &other, site.function));
         other = NULL) {
        if (is_always_safe(site.function))
            return false;
        const void *others_caller = occupants_caller;
        if (others_caller && !is_always_safe(other))
            end_for_overlap(site, (struct site){other, others_caller});
        sched_yield();
    }
    atomic_store_explicit(&occupants_caller, site.caller, memory_order_relaxed);
    if (!any_thread_may_call && !observer_is_main_thread())
        warn_of_other_thread(site);
    return true;
}

void observer_enter(const char *function, const void *caller)
{
    lock_take();
    if (!settings.watched)
        return;
    struct site site = {function, caller};
    struct visit *visit = this_visit();
    if (visit->depth++ == 0) {
        visit->is_occupant = checks_threads && occupy(site);
        /* Without the lock, those calls would race with the others for the journal. */
        visit->is_recorded = records && !is_always_safe(function);
        if (visit->is_recorded)
            recorder_enter(site);
    }
    if (visit->is_occupant)
        roll_call_expect(site);
}

/* The call that starts the observer began without it. */
void observer_leave(void)
{
    struct visit *visit = this_visit();
    if (visit->depth && --visit->depth == 0) {
        if (visit->is_recorded)
            recorder_leave();
        if (visit->is_occupant) {
            atomic_store_explicit(&occupants_caller, NULL, memory_order_relaxed);
            atomic_store_explicit(&occupant, NULL, memory_order_release);
        }
    }
    lock_drop();
}
