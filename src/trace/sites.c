#include "trace/sites.h"

#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUCKET_BITS 9

/* The end of the table is kept for a site with no line for each MPI function. */
#define SITES_WITH_LINES (JOURNAL_SITES - 1024)

static uint16_t buckets[1 << BUCKET_BITS]; /* this and `next` hold 1 + an index, or 0 */
static struct known {
    struct site site;
    uint16_t next;
    bool is_poll;
} known[JOURNAL_SITES];

struct search {
    uintptr_t address, bias;
    const char *name;
};

static int holds_address(struct dl_phdr_info *module, size_t, void *argument)
{
    struct search *search = argument;
    for (const ElfW(Phdr) *part = module->dlpi_phdr; part < module->dlpi_phdr + module->dlpi_phnum;
         part++) {
        if (part->p_type == PT_LOAD &&
            search->address - module->dlpi_addr - part->p_vaddr < part->p_memsz) {
            search->bias = module->dlpi_addr;
            search->name = module->dlpi_name;
            return true;
        }
    }
    return false;
}

static int add_module(struct journal *journal, const struct search *found)
{
    static uintptr_t biases[JOURNAL_MODULES];
    static int count;
    for (int i = 0; i < count; i++)
        if (biases[i] == found->bias)
            return i;
    char path[PATH_MAX];
    if (count == JOURNAL_MODULES || !realpath(*found->name ? found->name : "/proc/self/exe", path))
        return JOURNAL_NO_MODULE;
    APPEND(journal->modules[count], "%s", path);
    biases[count] = found->bias;
    return count++;
}

COLD static int add_site(struct journal *journal, struct site site, uint16_t *bucket)
{
    int index = journal->site_count;
    const char *call = site_call(site);
    known[index] = (struct known){site, *bucket,
                                  strstr(call, "_Test") || strstr(call, "_get_status") ||
                                      strstr(call, "Iprobe") || strstr(call, "Improbe") ||
                                      strstr(call, "_test") || strstr(call, "Parrived")};
    *bucket = index + 1;

    struct journal_site *entry = &journal->sites[index];
    APPEND(entry->call, "%s", call);
    /* The return address itself may belong to the next line. */
    struct search search = {.address = (uintptr_t)site.caller - 1};
    entry->module = site.caller && dl_iterate_phdr(holds_address, &search)
                        ? add_module(journal, &search)
                        : JOURNAL_NO_MODULE;
    entry->address = search.address - search.bias;
    journal->site_count = index + 1;
    return index;
}

int sites_find(struct journal *journal, struct site site)
{
    for (;; site.caller = NULL) {
        uint16_t *bucket = &buckets[hash_bits((uintptr_t)site.caller, BUCKET_BITS)];
        for (int at = *bucket; at; at = known[at - 1].next)
            if (known[at - 1].site.caller == site.caller &&
                known[at - 1].site.function == site.function)
                return at - 1;
        if (journal->site_count < SITES_WITH_LINES || !site.caller)
            return add_site(journal, site, bucket);
    }
}

bool sites_is_poll(int index)
{
    return known[index].is_poll;
}
