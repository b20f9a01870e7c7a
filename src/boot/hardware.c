#include "boot/hardware.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <hwloc.h>

#include "base/error.h"
#include "base/text_file.h"

#define PREFIX "hwloc://"

const char *const hardware_kinds[HARDWARE_KIND_COUNT] = {
    PREFIX "Machine", PREFIX "Package", PREFIX "Die",  PREFIX "NUMANode", PREFIX "L3Cache",
    PREFIX "L2Cache", PREFIX "L1Cache", PREFIX "Core", PREFIX "PU",
};

static hwloc_topology_t topology;

static void load(void)
{
    if (topology)
        return;
    int failed = hwloc_topology_init(&topology);
    /* Linux tells all that we ask, and this component complains under valgrind. */
    if (!failed)
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    if (failed || hwloc_topology_load(topology) != 0)
        error_fatal("hwloc cannot describe this host: %s", strerror(errno));
}

/* hwloc's own parser takes any word that merely begins like a type. */
static bool find_type(const char *kind, hwloc_obj_type_t *type)
{
    for (int i = 0; i < HARDWARE_KIND_COUNT; i++) {
        const char *bare = hardware_kinds[i] + strlen(PREFIX);
        if (strcasecmp(kind, hardware_kinds[i]) == 0 || strcasecmp(kind, bare) == 0)
            return hwloc_type_sscanf(bare, type, NULL, 0) == 0;
    }
    return false;
}

int hardware_enclosing_part(const char *kind)
{
    hwloc_obj_type_t type;
    if (!find_type(kind, &type))
        return HARDWARE_NONE;

    load();
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    hwloc_obj_t part = NULL;
    if (hwloc_get_cpubind(topology, cpus, HWLOC_CPUBIND_THREAD) == 0) {
        hwloc_bitmap_and(cpus, cpus, hwloc_topology_get_topology_cpuset(topology));
        do
            part = hwloc_get_next_obj_by_type(topology, type, part);
        while (part && !(part->cpuset && hwloc_bitmap_isincluded(cpus, part->cpuset)));
    }
    hwloc_bitmap_free(cpus);
    /* A logical index would depend on the cpuset that each rank is confined to. */
    return part ? hwloc_bitmap_first(part->complete_cpuset) : HARDWARE_NONE;
}

bool hardware_cache_is_filled_by(int64_t size)
{
    static int64_t cache_size;
    if (size < MIB)
        return false;
    if (!cache_size) {
        /* On AMD processors, sysconf() adds up the caches of the whole package. */
        char *kibibytes = text_file_line("/sys/devices/system/cpu/cpu0/cache/index3/size", 1);
        cache_size = kibibytes ? strtol(kibibytes, NULL, 10) * KIB : INT64_MAX;
        free(kibibytes);
    }
    return size >= cache_size;
}

void hardware_unload(void)
{
    if (topology)
        hwloc_topology_destroy(topology);
    topology = NULL;
}

const char *hardware_library_version(void)
{
    return HWLOC_VERSION;
}
