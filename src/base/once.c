#include "base/once.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define SECONDS_TO_AWAIT_KILL 5

static struct once_table own;
static struct once_table *_Atomic current = &own;
static atomic_bool job_is_over;

void once_share(struct once_table *table)
{
    current = table;
    sites_share(&table->sites);
}

void once_outlast_job(void)
{
    struct once_table *second = mremap(current, 0, sizeof *second, MREMAP_MAYMOVE);
    current = second == MAP_FAILED ? &own : second;
    job_is_over = true;
}

/* A full table holds everything, which limits the number of warnings. */
static bool insert(struct once_table *table, uint64_t key)
{
    key = 2 * key + 1; /* never 0, which is a free slot */
    for (size_t i = 0; i < COUNT_OF(table->keys); i++) {
        _Atomic uint64_t *slot =
            &table->keys[(hash_bits(key, ONCE_BITS) + i) % COUNT_OF(table->keys)];
        uint64_t found = *slot;
        if (!found && atomic_compare_exchange_strong(slot, &found, key))
            return true;
        if (found == key)
            return false;
    }
    return false;
}

bool once_at(const char *kind, struct site site)
{
    /* Addresses differ between the ranks, and only the text of a location does not. */
    uint64_t hash = hash_text(0, kind);
    return insert(&own, hash + (uintptr_t)site.caller) &&
           insert(current, hash_text(hash_text(hash, site_call(site)), site_location(site)->text));
}

bool once_await_last_word(void)
{
    static thread_local bool is_ours;
    if (!is_ours && atomic_exchange(&current->is_ending, true)) {
        if (job_is_over)
            return false;
        fflush_unlocked(stdout); /* its last words may be those that explain the failure */
        for (unsigned left = SECONDS_TO_AWAIT_KILL; left;)
            left = sleep(left);
    }
    return is_ours = true;
}
