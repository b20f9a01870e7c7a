#include "progress/presence.h"

#include <sched.h>
#include <unistd.h>

#include "boot/host.h"
#include "boot/job.h"
#include "net/net.h"

static struct {
    alignas(CACHE_LINE) atomic_int asleep;
    struct presence ranks[];
} *shared;

/* Where each rank last ran. These rarely change, so they stay in every cache. */
static atomic_int *cpus;

struct presence *presence_self;

void presence_attach(void)
{
    shared = host_share(sizeof *shared + job.local_size * (sizeof(struct presence) + sizeof *cpus));
    cpus = (atomic_int *)&shared->ranks[job.local_size];
    presence_self = &shared->ranks[job.local_rank];
    presence_self->process = getpid();
}

pid_t presence_process(int rank)
{
    return shared->ranks[rank].process;
}

int presence_awake_count(void)
{
    return job.local_size - atomic_load_explicit(&shared->asleep, memory_order_relaxed);
}

void presence_set_has_work(int rank, bool has_work)
{
    atomic_bool *flag = &shared->ranks[rank].has_work;
    if (atomic_load_explicit(flag, memory_order_relaxed) != has_work)
        atomic_store_explicit(flag, has_work, memory_order_relaxed);
}

static int cpu_of(int rank)
{
    return atomic_load_explicit(&cpus[rank], memory_order_relaxed);
}

int presence_cpu(void)
{
    return cpu_of(job.local_rank);
}

void presence_note_cpu(void)
{
    int cpu = sched_getcpu();
    if (presence_cpu() != cpu)
        atomic_store_explicit(&cpus[job.local_rank], cpu, memory_order_relaxed);
}

bool presence_shares_cpu(int rank)
{
    return cpu_of(rank) == presence_cpu();
}

bool presence_cpu_was_brisk(int cpu, int64_t since)
{
    for (int rank = 0; rank < job.local_size; rank++)
        if (rank != job.local_rank && cpu_of(rank) == cpu &&
            atomic_load_explicit(&shared->ranks[rank].brisk_at, memory_order_relaxed) >= since)
            return true;
    return false;
}

void presence_set_awaited(int rank)
{
    atomic_store_explicit(&presence_self->awaits, rank, memory_order_relaxed);
}

bool presence_has_work(int rank)
{
    return atomic_load_explicit(&shared->ranks[rank].has_work, memory_order_relaxed);
}

bool presence_is_away(int rank)
{
    return atomic_load_explicit(&shared->ranks[rank].is_away, memory_order_relaxed);
}

bool presence_awaits_us(int rank)
{
    return atomic_load_explicit(&shared->ranks[rank].awaits, memory_order_relaxed) ==
           job.local_rank;
}

bool presence_core_is_wanted(void)
{
    for (int rank = 0; rank < job.local_size; rank++)
        if (presence_shares_cpu(rank) && presence_has_work(rank) && rank != job.local_rank)
            return true;
    return false;
}

void presence_fall_asleep(int writer)
{
    shared->asleep++;
    if (writer == PRESENCE_NOBODY)
        return;
    /* Counted first, or the writer could end the watch and so hide another sleeper's count. */
    shared->ranks[writer].watchers++;
    presence_self->watching = writer + 1;
    atomic_thread_fence(memory_order_seq_cst);
}

/* Either the sleeper or the writer ends a watch, whoever comes first. */
static bool end_watch(struct presence *sleeper, int writer)
{
    int expected = writer + 1;
    if (sleeper->watching != expected ||
        !atomic_compare_exchange_strong(&sleeper->watching, &expected, 0))
        return false;
    shared->ranks[writer].watchers--;
    return true;
}

void presence_wake_up(int writer)
{
    if (writer != PRESENCE_NOBODY)
        end_watch(presence_self, writer);
    shared->asleep--;
}

static void wake_watchers_of(int writer)
{
    for (int rank = 0; rank < job.local_size; rank++)
        if (end_watch(&shared->ranks[rank], writer))
            net_wake(job.local_ranks[rank]);
}

void presence_wake_watchers(void)
{
    wake_watchers_of(job.local_rank);
}

void presence_notify_for(int writer)
{
    if (atomic_load(&shared->ranks[writer].watchers))
        wake_watchers_of(writer);
}
