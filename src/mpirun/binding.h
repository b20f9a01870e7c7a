/* --map-by and --bind-to: which CPUs each of a host's ranks may use. */
#pragma once

/* A kind of hardware object: core, package and so on. */
struct level;

struct binding {
    const struct level *map;  /* ranks are dealt out over these; NULL for the host as a whole */
    const struct level *bind; /* each rank is held to `width` of these, within its mapped object */
    int ranks_per_object;     /* ppr:N; 0 when not given */
    int width;                /* PE=N; 0 when not given */
    bool unbound;             /* --bind-to none, which overrides what --map-by implies */
    bool alternate_hosts;     /* --map-by node */
    bool report;
};

void binding_parse_map_by(struct binding *binding, const char *value);
void binding_parse_bind_to(struct binding *binding, const char *value);

/* The number of ranks that ppr:N:OBJECT puts on this host. */
int binding_ranks_per_host(const struct binding *binding);

/* Binds the calling thread, so that the next process it starts inherits the rank's CPUs, and
 * reports them if asked to. */
void binding_enter(const struct binding *binding, int local_rank, const char *rank_name);

/* Gives the calling thread its own CPUs back. */
void binding_leave(void);
