#include "progress/wait.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/yield.h"
#include "boot/host.h"
#include "boot/job.h"
#include "net/net.h"
#include "progress/homing.h"
#include "progress/presence.h"
#include "progress/progress.h"

/*
 * With a core each, ranks spin for a few microseconds, and then still yield: another job may need
 * the core, or the scheduler may have put the peer on this one.
 */
#define SPIN_POLLS 256
#define POLLS_PER_STEP 64

/* When cores are short, a pair that has two of them keeps them through a large copy. */
#define SPIN_POLLS_FOR_A_WORKER 4096

/* Every yielding rank lengthens the queue in front of those that have work. */
#define MAX_YIELDERS_PER_CORE 4
#define YIELDS_IN_A_CROWD 4
#define YIELDS_IN_A_COLLECTIVE 16

/* UCX refuses to be armed when it clears the last wake-up, and when a message has just come. */
#define HARMLESS_REFUSALS 2

#define SLEEP_MILLISECONDS 100
#define LONGEST_NAP (5 * MILLISECOND)
#define HOT_LOOP_GAP (5 * MICROSECOND)
#define POLLS_PER_TEST 64

/* A yield that takes this long has let another process run. */
#define SLOW_YIELD (3 * MICROSECOND)
#define QUICK_YIELDS_TO_TRUST_CORE 64

static idle_hook_fn *idle_hook;

/*
 * Over TCP, spinning takes far longer. That is best on a core of our own. But hosts may be
 * containers that share their cores unawares, so where a yield shows it, polls count by their cost.
 */
static int quick_yields_owed;

static int poll_cost_bits(void)
{
    return unlikely(net_poll_cost_bits) && (host.crowded || quick_yields_owed) ? net_poll_cost_bits
                                                                               : 0;
}

static void yield_and_learn(void)
{
    if (likely(!net_poll_cost_bits)) {
        yield_core();
        return;
    }
    int64_t before = clock_nanoseconds();
    yield_core();
    bool was_slow = clock_nanoseconds() - before >= SLOW_YIELD;
    quick_yields_owed = was_slow ? QUICK_YIELDS_TO_TRUST_CORE : MAX(quick_yields_owed - 1, 0);
}

void wait_set_idle_hook(idle_hook_fn *hook)
{
    idle_hook = hook;
}

static bool counter_is_short(const struct wait *wait)
{
    return *wait->counter < wait->target;
}

static void sleep_once(struct wait *wait, int64_t idle_time)
{
    if (net_arm()) {
        int writer = wait->counter ? wait->peer : PRESENCE_NOBODY;
        presence_fall_asleep(writer);
        bool may_miss_store = wait->counter && !host.crowded;
        if (may_miss_store && counter_is_short(wait))
            net_sleep(PRESENCE_STORE_MILLISECONDS);
        if (!wait->counter || counter_is_short(wait))
            net_sleep(SLEEP_MILLISECONDS); /* which ends at once if the first was ended */
        presence_wake_up(writer);
        homing_start_over();
        wait->refusals = 0;
    } else if (wait->refusals++ >= HARMLESS_REFUSALS) { /* a peer's FIFO is full */
        clock_nap(idle_time, LONGEST_NAP);
    }
}

/* Returns whether the wait has gone on for so long that it should test its condition anyway. */
static bool give_up_core(struct wait *wait)
{
    /* Most waits end within these few yields, and never read the clock. */
    unsigned free_yields = wait->counter ? YIELDS_IN_A_COLLECTIVE : YIELDS_IN_A_CROWD;
    unsigned yields = wait->yields++;
    if (yields < free_yields) {
        yield_and_learn();
        return false;
    }
    int64_t now = clock_nanoseconds();
    if (yields == free_yields)
        wait->idle_since = now;
    int64_t idle_time = now - wait->idle_since;
    if (idle_time < CLOCK_YIELD_TIME &&
        presence_awake_count() <= MAX_YIELDERS_PER_CORE * host.cores) {
        yield_and_learn();
        return false;
    }
    if (!idle_hook || !idle_hook(wait, now))
        sleep_once(wait, idle_time);
    return true;
}

/* When cores are short, and a message from `peer` is awaited. */
static bool is_worth_keeping_core(const struct wait *wait, int peer)
{
    if (presence_shares_cpu(peer))
        return false;
    /* It has to get its own core first. After a turn of ours, nobody here is likely to be sooner.
     */
    if (presence_is_away(peer))
        return wait->yields > 0 && presence_has_work(peer) && !presence_core_is_wanted();
    /* Two that answer each other go far faster while both keep their cores. */
    return presence_awaits_us(peer) || (presence_has_work(peer) && !presence_core_is_wanted());
}

static bool is_worth_spinning(const struct wait *wait)
{
    if (!host.crowded || (wait->core_is_idle && wait->yields == 0))
        return wait->spins < SPIN_POLLS;
    return wait->spins < SPIN_POLLS_FOR_A_WORKER && wait->peer != PRESENCE_NOBODY &&
           !wait->counter && is_worth_keeping_core(wait, wait->peer);
}

/* Another thread may take the event that we wait for, so we neither sleep nor know of no change. */
static bool step_among_threads(struct wait *wait, bool happened)
{
    int64_t idle_time = -1;
    if (happened) {
        wait->spins = wait->yields = 0;
    } else if (host.crowded || wait->spins++ >= SPIN_POLLS / 8U >> net_poll_cost_bits) {
        int64_t now = clock_nanoseconds();
        if (wait->yields++ == 0)
            wait->idle_since = now;
        idle_time = now - wait->idle_since;
        if (idle_time >= CLOCK_YIELD_TIME && idle_hook && idle_hook(wait, now))
            return true;
    }
    struct lock_pause pause = lock_suspend();
    if (idle_time >= 0)
        clock_nap(idle_time, LONGEST_NAP);
    lock_resume(pause);
    return true;
}

bool wait_step(struct wait *wait)
{
    /* A message is noticed sooner from the tightest loop, in which nothing else is looked at. */
    bool is_spinning = host.crowded ? wait->keeps_core : wait->spins < SPIN_POLLS;
    bool polls_alone = is_spinning && !wait->counter && !lock_is_enabled();
    unsigned polls = polls_alone ? POLLS_PER_STEP >> poll_cost_bits() : 1;
    if (host.crowded && wait->spins + wait->yields == 0) {
        presence_set_has_work(job.local_rank,
                              false); /* before the poll, or we may undo a sender's */
        presence_set_awaited(wait->peer);
    }
    bool happened = progress_spin(polls);
    if (host.crowded && happened)
        presence_set_has_work(job.local_rank, true);
    if (lock_is_enabled())
        return step_among_threads(wait, happened);
    wait->keeps_core = !happened && is_worth_spinning(wait);
    if (happened) {
        wait->spins = wait->yields = 0;
    } else if (wait->keeps_core) {
        wait->spins += polls << poll_cost_bits();
    } else if (host.crowded) {
        presence_set_away(true);
        happened = give_up_core(wait);
        presence_set_away(false);
        presence_note_cpu();
        homing_count_turn();
    } else {
        happened = give_up_core(wait);
    }
    return happened;
}

/* A program that does nothing but test is waiting. One that computes in between keeps its core. */
static void yield_if_in_hot_loop(void)
{
    static int64_t last_return;
    int64_t now = clock_nanoseconds();
    if (now - last_return < HOT_LOOP_GAP) {
        lock_yield();
        now = clock_nanoseconds();
    }
    last_return = now;
}

bool wait_poll(void)
{
    static unsigned idle_polls;
    /* UCX handles few messages a poll, and a program may test only once between computations. */
    int polls = 0;
    while (polls < POLLS_PER_TEST && progress_poll())
        polls++;
    if (polls)
        idle_polls = 0;
    else if (host.crowded || lock_is_enabled() ||
             ++idle_polls >= (unsigned)SPIN_POLLS >> net_poll_cost_bits)
        yield_if_in_hot_loop();
    return polls;
}
