/* What to ask of UCX, derived from the shape of the job. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct job_shape {
    int local_size;
    int64_t shm_free;
    int ucx_version;     /* major * 100 + minor */
    const char *devices; /* that lead to other hosts; NULL in a job of one host */
};

struct plan_setting {
    const char *key; /* without "UCX_" */
    char value[256];
    bool is_users; /* taken from the environment, where UCX reads it itself */
};

struct plan {
    struct plan_setting settings[20];
    size_t count;
    int eager_limit;     /* within a host */
    int ucx_eager_limit; /* UCX has one for all peers; it is the higher where TCP leads to some */
    bool knows_eager_limit; /* it is not if the user has set UCX's own */
    bool has_parcels;       /* or else the user has chosen how UCX is to move the data */
    bool lacks_rdma;        /* for certain; so UCX copies all that it receives */
    bool asks_for_cuda;     /* UCX's transports for it, within a host */
    uint32_t geometry;      /* a digest of the settings on which a host's ranks must agree */
};

void plan_derive(const struct job_shape *shape, struct plan *plan);
