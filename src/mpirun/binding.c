#include "mpirun/binding.h"

#include "mpirun/hosts.h"
#include "mpirun/util.h"

#include <errno.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

struct level {
    const char *name;
    hwloc_obj_type_t type;
};

static const struct level levels[] = {
    {"core", HWLOC_OBJ_CORE},       {"hwthread", HWLOC_OBJ_PU},     {"l1cache", HWLOC_OBJ_L1CACHE},
    {"l2cache", HWLOC_OBJ_L2CACHE}, {"l3cache", HWLOC_OBJ_L3CACHE}, {"numa", HWLOC_OBJ_NUMANODE},
    {"package", HWLOC_OBJ_PACKAGE}, {"socket", HWLOC_OBJ_PACKAGE},
};
static const struct level *const core = &levels[0];

/* Both stay NULL unless a rank is bound: most jobs never pay for the discovery. */
static hwloc_topology_t topology;
static hwloc_cpuset_t usable_cpus;

static const struct level *parse_level(const char *word, const char *option, const char *others)
{
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (strcasecmp(word, levels[i].name) == 0)
            return &levels[i];
    die(STATUS_USAGE,
        "%s: '%s' is not one of %s, hwthread, core, l1cache, l2cache, l3cache, numa or package",
        option, word, others);
}

static const char *next_field(char **rest)
{
    return *rest ? strsep(rest, ":,") : "";
}

void binding_parse_map_by(struct binding *binding, const char *value)
{
    char *copy = text("%s", value), *rest = copy;
    const char *field = next_field(&rest);
    if (is_one_of(field, "ppr")) {
        binding->ranks_per_object = parse_count(next_field(&rest), MAX_RANKS_PER_HOST, "ppr");
        field = next_field(&rest);
    } else {
        binding->alternate_hosts = is_one_of(field, "node");
    }
    if (!is_one_of(field, "slot node") && (*field || !rest))
        binding->map = parse_level(field, "--map-by", "slot, node");
    while (rest) {
        field = next_field(&rest);
        if (strncasecmp(field, "pe=", 3) == 0)
            binding->width = parse_count(field + 3, MAX_RANKS, "PE");
        else if (!is_one_of(field, "oversubscribe"))
            die(STATUS_USAGE, "--map-by: '%s' is not PE=N or OVERSUBSCRIBE", field);
    }
    free(copy);
}

void binding_parse_bind_to(struct binding *binding, const char *value)
{
    char *copy = text("%s", value), *rest = copy;
    const char *field = next_field(&rest);
    binding->unbound = is_one_of(field, "none");
    if (!binding->unbound)
        binding->bind = parse_level(field, "--bind-to", "none");
    while (rest) {
        field = next_field(&rest);
        if (!is_one_of(field, "overload-allowed if-supported"))
            binding->width = parse_count(field, MAX_RANKS, "the count in --bind-to OBJECT:N");
    }
    free(copy);
}

static void load_topology(void)
{
    if (topology)
        return;
    usable_cpus = hwloc_bitmap_alloc();
    if (!usable_cpus || hwloc_topology_init(&topology) || hwloc_topology_load(topology) ||
        hwloc_get_cpubind(topology, usable_cpus, HWLOC_CPUBIND_THREAD))
        die(STATUS_LAUNCH_FAILED, "hwloc cannot read the topology: %s", strerror(errno));
}

/* How many of the level's objects overlap the area. */
static int count_objects(const struct level *level, hwloc_const_cpuset_t area)
{
    int count = 0;
    for (hwloc_obj_t object = NULL;
         (object = hwloc_get_next_obj_by_type(topology, level->type, object));)
        count += hwloc_bitmap_intersects(object->cpuset, area);
    if (count == 0)
        die(STATUS_USAGE, "cannot place ranks by %s: hwloc finds none on %s", level->name,
            this_host());
    return count;
}

/* Of the level's objects that overlap the area, takes `count` from number `first` on, going round
 * after the last. Returns their usable CPUs. */
static hwloc_cpuset_t take_objects(const struct level *level, hwloc_const_cpuset_t area, int first,
                                   int count)
{
    int total = count_objects(level, area), index = 0;
    if (count > total)
        die(STATUS_USAGE, "cannot give a rank %d of %s: its part of %s has %d", count, level->name,
            this_host(), total);
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    for (hwloc_obj_t object = NULL;
         (object = hwloc_get_next_obj_by_type(topology, level->type, object));)
        if (hwloc_bitmap_intersects(object->cpuset, area) &&
            (index++ - first % total + total) % total < count)
            hwloc_bitmap_or(cpus, cpus, object->cpuset);
    hwloc_bitmap_and(cpus, cpus, usable_cpus);
    return cpus;
}

int binding_ranks_per_host(const struct binding *binding)
{
    if (!binding->map || !binding->ranks_per_object)
        return binding->ranks_per_object;
    load_topology();
    return binding->ranks_per_object * count_objects(binding->map, usable_cpus);
}

static const struct level *bound_level(const struct binding *binding)
{
    if (binding->unbound)
        return NULL;
    if (binding->bind)
        return binding->bind;
    return binding->width ? core : binding->map;
}

static hwloc_cpuset_t choose_cpus(const struct binding *binding, int local_rank)
{
    const struct level *map = binding->map, *bind = bound_level(binding);
    int width = MAX(binding->width, 1);
    if (!map || (map->type == bind->type && width > 1))
        return take_objects(bind, usable_cpus, local_rank * width, width);

    int run = MAX(binding->ranks_per_object, 1), turn = local_rank / run;
    int ranks_before = turn / count_objects(map, usable_cpus) * run + local_rank % run;
    hwloc_cpuset_t area = take_objects(map, usable_cpus, turn, 1);
    hwloc_cpuset_t cpus = take_objects(bind, area, ranks_before * width, width);
    hwloc_bitmap_free(area);
    return cpus;
}

static void report(const char *rank_name, hwloc_const_cpuset_t cpus)
{
    char *list;
    if (hwloc_bitmap_list_asprintf(&list, cpus) < 0)
        return;
    note("%s is bound to CPU%s %s", rank_name, hwloc_bitmap_weight(cpus) > 1 ? "s" : "", list);
    free(list);
}

void binding_enter(const struct binding *binding, int local_rank, const char *rank_name)
{
    if (!bound_level(binding)) {
        if (binding->report)
            note("%s is not bound", rank_name);
        return;
    }
    load_topology();
    hwloc_cpuset_t cpus = choose_cpus(binding, local_rank);
    if (hwloc_set_cpubind(topology, cpus, HWLOC_CPUBIND_THREAD))
        die(STATUS_LAUNCH_FAILED, "cannot bind %s: %s", rank_name, strerror(errno));
    if (binding->report)
        report(rank_name, cpus);
    hwloc_bitmap_free(cpus);
}

void binding_leave(void)
{
    if (topology)
        hwloc_set_cpubind(topology, usable_cpus, HWLOC_CPUBIND_THREAD);
}
