#include "progress/homing.h"

#include "base/clock.h"
#include "boot/job.h"
#include "progress/presence.h"

#define TURNS_TIMED 32
#define BRISK_TURN (20 * MICROSECOND) /* for each rank on the core */

static int turns;
static int64_t first_turn_at;

void homing_start_over(void)
{
    turns = 0;
}

void homing_count_turn(void)
{
    if (turns++ == 0)
        first_turn_at = clock_nanoseconds();
    if (turns <= TURNS_TIMED)
        return;
    turns = 0;
    int64_t now = clock_nanoseconds();
    int64_t since = now - TURNS_TIMED * BRISK_TURN * job.local_size / host.cores;
    if (first_turn_at < since)
        return;
    presence_set_brisk(now);
    /* Under a CPU quota, a rank may well have its core to itself. */
    int cpu = presence_cpu();
    if (cpu != host.home_cpu && presence_cpu_was_brisk(cpu, since) &&
        presence_cpu_was_brisk(host.home_cpu, since)) {
        host_go_home();
        presence_note_cpu();
    }
}
