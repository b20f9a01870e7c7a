/* How to reach each rank. A host's own ranks are listed in shared memory, all others in PMIx. */
#pragma once

#include <limits.h>
#include <stddef.h>
#include <stdint.h>

struct card {
    char host_name[HOST_NAME_MAX + 1];
    int leader;        /* the lowest rank on its host */
    uint32_t geometry; /* a digest of the settings on which a host's ranks must agree */
    unsigned char address[];
};

void directory_publish(const void *address, size_t size, uint32_t geometry);

/* Ends the job unless this rank agrees with its host's leader. Valid after host_start(). */
void directory_check_geometry(void);

/* The card is valid until the next call. */
const struct card *directory_lookup(int rank);
void directory_close(void);
