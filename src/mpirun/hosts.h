/* Lists of hosts: from --host, from a host file, or from a Slurm allocation. */
#pragma once

enum {
    MAX_RANKS = 65536,
    MAX_RANKS_PER_HOST = 1024,
    MAX_HOSTS = 4096,
    MAX_HOST_FILE_BYTES = 1 << 20,
};

struct host {
    const char *name;
    int slots;     /* ranks it takes before the next host gets any */
    int max_slots; /* ranks it may take in all; 0 for no limit of its own */
};

/* A host named twice appears once, with its slots added up. */
struct hosts {
    struct host *items;
    int count;
};

/* The one name under which this host appears in every list, however the user spelled it. */
const char *this_host(void);

struct host *hosts_add(struct hosts *hosts, const char *name, int slots);
void hosts_add_list(struct hosts *hosts, const char *list);
void hosts_add_file(struct hosts *hosts, const char *path);

bool in_slurm_allocation(void);
void hosts_add_slurm_allocation(struct hosts *hosts);
