#include "mpirun/hosts.h"

#include "mpirun/util.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static const char *system_host_name(void)
{
    static char name[HOST_NAME_MAX + 1];
    if (!name[0])
        gethostname(name, sizeof name);
    return name;
}

const char *this_host(void)
{
    const char *slurm_name = getenv("SLURMD_NODENAME");
    return slurm_name ? slurm_name : system_host_name();
}

static bool is_short_form(const char *name, const char *full_name)
{
    size_t length = strlen(name);
    return strncasecmp(name, full_name, length) == 0 && full_name[length] == '.';
}

/* Decided without the resolver, which may be slow or absent. */
static bool names_this_host(const char *name)
{
    const char *own = system_host_name();
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "127.0.0.1") == 0 ||
           strcasecmp(name, this_host()) == 0 || strcasecmp(name, own) == 0 ||
           is_short_form(name, own) || is_short_form(own, name);
}

struct host *hosts_add(struct hosts *hosts, const char *name, int slots)
{
    if (names_this_host(name))
        name = this_host();
    for (int i = hosts->count - 1; i >= 0; i--) {
        struct host *host = &hosts->items[i];
        if (strcasecmp(host->name, name) == 0) {
            host->slots = MIN(host->slots + slots, MAX_RANKS);
            return host;
        }
    }
    if (hosts->count == MAX_HOSTS)
        die(STATUS_USAGE, "too many hosts: the limit is %d", MAX_HOSTS);
    hosts->items = resize(hosts->items, hosts->count + 1, sizeof *hosts->items);
    hosts->items[hosts->count] = (struct host){.name = text("%s", name), .slots = slots};
    return &hosts->items[hosts->count++];
}

/* Runtimes put host names on ssh's command line, so none may pass for an option or for code. */
static void check_host_name(const char *name, const char *where)
{
    bool valid = isalnum((unsigned char)name[0]) && strlen(name) <= UCHAR_MAX;
    for (const char *c = name; *c; c++)
        valid &= isalnum((unsigned char)*c) || strchr(".-_@", *c);
    if (!valid)
        die(STATUS_USAGE, "%s: '%.80s' is not a host name", where, name);
}

static int parse_slots(const char *word, const char *where)
{
    int slots;
    if (!parse_number(word, 0, MAX_RANKS_PER_HOST, &slots))
        die(STATUS_USAGE, "%s: '%.80s' is not a number of slots from 0 to %d", where, word,
            MAX_RANKS_PER_HOST);
    return slots;
}

/* Cuts NAME[:SLOTS] down to the name. Returns the slots, or -1 if it gives none. */
static int split_name_and_slots(char *word, const char *where)
{
    char *slots = word;
    strsep(&slots, ":");
    check_host_name(word, where);
    return slots ? parse_slots(slots, where) : -1;
}

void hosts_add_list(struct hosts *hosts, const char *list)
{
    struct strings words = {0};
    strings_add_split(&words, list, "," BLANKS "\n");
    if (words.count == 0)
        die(STATUS_USAGE, "--host: the list of hosts is empty");
    for (size_t i = 0; i < words.count; i++) {
        int slots = split_name_and_slots(words.items[i], "--host");
        hosts_add(hosts, words.items[i], slots < 0 ? 1 : slots);
    }
    strings_free(&words);
}

static void add_line(struct hosts *hosts, char *line, const char *where)
{
    line[strcspn(line, "#")] = '\0';
    char *rest, *name = strtok_r(line, BLANKS, &rest);
    if (!name)
        return;
    int slots = split_name_and_slots(name, where), max_slots = 0;
    for (const char *key; (key = strtok_r(NULL, BLANKS "=", &rest));) {
        const char *value = strtok_r(NULL, BLANKS "=", &rest);
        if (value && slots < 0 && is_one_of(key, "slots cpu count"))
            slots = parse_slots(value, where);
        else if (value && is_one_of(key, "max_slots max-slots"))
            max_slots = parse_slots(value, where);
        else
            die(STATUS_USAGE, "%s: unexpected '%.80s'; a line is HOST, HOST:N or HOST slots=N",
                where, key);
    }
    hosts_add(hosts, name, slots < 0 ? MAX(max_slots, 1) : slots)->max_slots += max_slots;
}

static char *read_host_file(const char *path)
{
    char *content = allocate(MAX_HOST_FILE_BYTES + 2, 1);
    FILE *file = fopen(path, "re");
    size_t size = file ? fread(content, 1, MAX_HOST_FILE_BYTES + 1, file) : 0;
    if (!file || ferror(file))
        die(STATUS_USAGE, "cannot read the host file %s: %s", path, strerror(errno));
    fclose(file);
    if (size > MAX_HOST_FILE_BYTES)
        die(STATUS_USAGE, "%s: a host file may hold at most %d bytes", path, MAX_HOST_FILE_BYTES);
    if (strlen(content) != size)
        die(STATUS_USAGE, "%s: not plain text; save the host file as UTF-8", path);
    return content;
}

void hosts_add_file(struct hosts *hosts, const char *path)
{
    char *content = read_host_file(path), *line = content;
    if (starts_with(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    for (int number = 1; *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (starts_with(end, "\r\n") ? 2 : *end != '\0');
        char *where = text("%s:%d", path, number);
        *end = '\0';
        add_line(hosts, line, where);
        free(where);
        line = next;
    }
    free(content);
    if (hosts->count == 0)
        die(STATUS_USAGE, "%s: the host file names no host", path);
}

/* An mpirun inside a rank starts a job of its own on that rank's host. */
bool in_slurm_allocation(void)
{
    return getenv("SLURM_JOB_ID") && getenv("SLURM_JOB_NODELIST") && !getenv("PMIX_RANK");
}

static struct strings slurm_host_names(void)
{
    struct strings names = {0};
    const char *list = getenv("SLURM_JOB_NODELIST");
    if (list && !strchr(list, '[')) {
        strings_add_split(&names, list, ",");
        if (names.count == 0)
            die(STATUS_USAGE, "SLURM_JOB_NODELIST names no host");
        return names;
    }
    /* scontrol reads the list from the same variable, so no shell sees it. */
    // NOLINTNEXTLINE(bugprone-command-processor)
    FILE *scontrol = popen("scontrol show hostnames", "re");
    for (char line[UCHAR_MAX + 2]; scontrol && fgets(line, sizeof line, scontrol);)
        strings_add_split(&names, line, "\n");
    if (!scontrol || pclose(scontrol) != 0 || names.count == 0)
        die(STATUS_LAUNCH_FAILED, "scontrol cannot list the hosts of the Slurm allocation");
    return names;
}

void hosts_add_slurm_allocation(struct hosts *hosts)
{
    /* "2(x3),1" gives three hosts two tasks each and the fourth one. */
    const char *tasks_per_host = getenv("SLURM_TASKS_PER_NODE");
    struct strings names = slurm_host_names(), runs = {0};
    strings_add_split(&runs, tasks_per_host ? tasks_per_host : "", ",");
    int slots = 1;
    for (size_t i = 0, run = 0, repeats = 0; i < names.count; i++, repeats--) {
        if (repeats == 0 && run < runs.count) {
            char *repeat = runs.items[run];
            slots = parse_slots(strsep(&repeat, "("), "SLURM_TASKS_PER_NODE");
            repeats = repeat && *repeat == 'x' ? strtoul(repeat + 1, NULL, 10) : 1;
            run++;
        }
        check_host_name(names.items[i], "SLURM_JOB_NODELIST");
        hosts_add(hosts, names.items[i], slots);
    }
    strings_free(&runs);
    strings_free(&names);
}
