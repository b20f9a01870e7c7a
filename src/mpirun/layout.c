#include "mpirun/layout.h"

#include "boot/cpu_quota.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Deals ranks out over one list of hosts. Programs that share a list carry on where the last one
 * stopped. */
struct dealer {
    const struct hosts *hosts;
    bool alternate; /* one rank to a host at a time, while it has a free slot */
    int *taken;     /* ranks on each host so far */
    int lap;        /* how many times every slot has been filled */
    int host;
};

static int usable_cpu_count(void)
{
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus))
        return MAX_RANKS_PER_HOST; /* the set is too small for this machine */
    int quota = cpu_quota("");
    return MIN(CPU_COUNT(&cpus), quota);
}

static int total_slots(const struct hosts *hosts)
{
    int total = 0;
    for (int i = 0; i < hosts->count; i++)
        total += hosts->items[i].slots;
    return total;
}

static void complete_hosts(struct options *options)
{
    struct hosts *first = &options->apps[0].hosts;
    if (first->count == 0 && in_slurm_allocation())
        hosts_add_slurm_allocation(first);
    else if (first->count == 0)
        hosts_add(first, this_host(), options->apps[0].rank_count ? 1 : usable_cpu_count());

    if (!options->ranks_per_host)
        options->ranks_per_host = binding_ranks_per_host(&options->binding);
    for (struct app *app = options->apps; app < options->apps + options->app_count; app++) {
        for (int i = 0; options->ranks_per_host && i < app->hosts.count; i++)
            if (app->hosts.items[i].slots > 0)
                app->hosts.items[i].slots = options->ranks_per_host;
        if (app->hosts.count && total_slots(&app->hosts) == 0)
            die(STATUS_USAGE, "every host has 0 slots");
    }
}

/* Without -n, a lone program fills the slots, and one of several gets one rank. */
static int complete_rank_counts(struct options *options)
{
    int size = 0;
    for (struct app *app = options->apps; app < options->apps + options->app_count; app++) {
        if (!app->rank_count)
            app->rank_count = options->app_count == 1 ? total_slots(&app->hosts) : 1;
        size += app->rank_count;
        if (size > MAX_RANKS)
            die(STATUS_USAGE, "too many ranks: a job may have %d", MAX_RANKS);
    }
    return size;
}

static struct dealer make_dealer(const struct hosts *hosts, const struct options *options)
{
    return (struct dealer){.hosts = hosts,
                           .alternate = options->binding.alternate_hosts,
                           .taken = allocate(hosts->count, sizeof(int)),
                           .lap = 1};
}

static const char *deal_in_this_lap(struct dealer *dealer)
{
    for (int tried = 0; tried < dealer->hosts->count; tried++) {
        int index = (dealer->host + tried) % dealer->hosts->count;
        const struct host *host = &dealer->hosts->items[index];
        if (dealer->taken[index] < dealer->lap * host->slots) {
            dealer->taken[index]++;
            dealer->host = index + dealer->alternate;
            return host->name;
        }
    }
    return NULL;
}

static const char *deal(struct dealer *dealer)
{
    const char *host;
    while (!(host = deal_in_this_lap(dealer))) {
        dealer->lap++;
        dealer->host = 0;
    }
    return host;
}

/* Adds what a dealer dealt to the hosts in use, and holds each to its limits. */
static void settle(struct dealer *dealer, struct hosts *in_use)
{
    for (int i = 0; i < dealer->hosts->count; i++) {
        const struct host *host = &dealer->hosts->items[i];
        if (dealer->taken[i] == 0)
            continue;
        int ranks = hosts_add(in_use, host->name, dealer->taken[i])->slots;
        if (host->max_slots && ranks > host->max_slots)
            die(STATUS_USAGE, "%d ranks are too many for %s: its max_slots is %d", ranks,
                host->name, host->max_slots);
        if (ranks > MAX_RANKS_PER_HOST)
            die(STATUS_USAGE, "%d ranks are too many for %s: the limit is %d on a host", ranks,
                host->name, MAX_RANKS_PER_HOST);
    }
    free(dealer->taken);
}

struct layout layout_make(struct options *options)
{
    complete_hosts(options);
    struct layout layout = {.size = complete_rank_counts(options)};
    layout.app_of_rank = allocate(layout.size, sizeof *layout.app_of_rank);
    layout.host_of_rank = allocate(layout.size, sizeof *layout.host_of_rank);

    struct dealer shared = make_dealer(&options->apps[0].hosts, options);
    for (int index = 0, rank = 0; index < options->app_count; index++) {
        const struct app *app = &options->apps[index];
        bool has_own_hosts = index > 0 && app->hosts.count > 0;
        struct dealer own = has_own_hosts ? make_dealer(&app->hosts, options) : shared;
        for (int i = 0; i < app->rank_count; i++, rank++) {
            layout.app_of_rank[rank] = index;
            layout.host_of_rank[rank] = deal(has_own_hosts ? &own : &shared);
        }
        if (has_own_hosts)
            settle(&own, &layout.hosts);
    }
    settle(&shared, &layout.hosts);
    return layout;
}

bool layout_is_all_here(const struct layout *layout)
{
    return layout->hosts.count == 1 && strcmp(layout->hosts.items[0].name, this_host()) == 0;
}
