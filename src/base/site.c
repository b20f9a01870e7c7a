#include "base/site.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/debuginfo.h"

#define CACHE_BITS 10

struct site site_now;
int site_rank;

static struct site_table *shared;

static struct {
    const void *caller;
    struct location location;
} cache[1 << CACHE_BITS];

__attribute__((constructor)) static void guess_rank(void)
{
    const char *rank = getenv("PMIX_RANK");
    site_rank = rank ? (int)strtol(rank, NULL, 10) : 0;
}

struct location site_location_in(pid_t process, const void *caller)
{
    /* The return address itself may belong to the next line. */
    return caller ? debuginfo_find(process, (uintptr_t)caller - 1).location : (struct location){""};
}

void sites_share(struct site_table *table)
{
    shared = table;
}

static struct location find_location(const void *caller)
{
    Dl_info module;
    if (!shared || !caller || !dladdr(caller, &module))
        return site_location_in(getpid(), caller);
    /* The name of the program may be that of another, in a folder of its own. */
    struct stat program = {0};
    stat("/proc/self/exe", &program);
    uint64_t offset = (uintptr_t)caller - (uintptr_t)module.dli_fbase;
    uint64_t key = hash_text(hash_bits(program.st_ino, 63) + offset, module.dli_fname);
    struct site_entry *entry = &shared->entries[hash_bits(key, 32) % COUNT_OF(shared->entries)];
    if (entry->key == key)
        return entry->location;
    struct location location = site_location_in(getpid(), caller);
    if (!atomic_exchange(&entry->is_taken, true)) {
        entry->location = location;
        entry->key = key;
    }
    return location;
}

const struct location *site_location(struct site site)
{
    size_t index = hash_bits((uintptr_t)site.caller, CACHE_BITS);
    if (unlikely(cache[index].caller != site.caller)) {
        debuginfo_lock();
        cache[index].location = find_location(site.caller);
        cache[index].caller = site.caller;
        debuginfo_unlock();
    }
    return &cache[index].location;
}

void sites_close(void)
{
    shared = NULL;
    debuginfo_close();
}
