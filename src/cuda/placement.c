/* A matching of ranks to devices, grown one rank at a time along augmenting paths. */
#include "cuda/placement.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* A device goes by the index of the first offer that has its UUID. */
struct matching {
    const struct cuda_offer *offers;
    int width, rank_count;
    int *device_of_offer;
    int *ordinal_of_rank;
    int *load;     /* of each device */
    bool *visited; /* likewise, in the search for one path */
    int limit;     /* on the loads, in that search */
};

static bool is_shareable(const struct cuda_device *device)
{
    return device->mode == CU_COMPUTEMODE_DEFAULT || device->under_mps;
}

static int first_offer_like(const struct cuda_offer *offers, int offer)
{
    int first = 0;
    while (memcmp(&offers[first].device.uuid, &offers[offer].device.uuid,
                  sizeof(struct cuda_uuid)) != 0)
        first++;
    return first;
}

/* NO_DEVICE unless the rank can use it. */
static int device_at(const struct matching *m, int rank, int ordinal)
{
    int offer = rank * m->width + ordinal;
    return ordinal != NO_DEVICE && m->offers[offer].state == OFFER_OPEN ? m->device_of_offer[offer]
                                                                        : NO_DEVICE;
}

static bool has_room(const struct matching *m, int device)
{
    return m->load[device] < (is_shareable(&m->offers[device].device) ? m->limit : 1);
}

static bool seat(struct matching *m, int rank);

static bool make_room(struct matching *m, int device)
{
    m->visited[device] = true;
    for (int rank = 0; rank < m->rank_count; rank++) {
        if (device_at(m, rank, m->ordinal_of_rank[rank]) == device && seat(m, rank)) {
            m->load[device]--;
            return true;
        }
    }
    return false;
}

/* Tries every device for free room before it moves another rank, so that ranks go round in order.
 */
static bool seat(struct matching *m, int rank)
{
    for (int attempt = 0; attempt < 2 * m->width; attempt++) {
        int ordinal = attempt % m->width;
        int device = device_at(m, rank, ordinal);
        if (device == NO_DEVICE || m->visited[device])
            continue;
        if (attempt < m->width ? has_room(m, device) : make_room(m, device)) {
            m->ordinal_of_rank[rank] = ordinal;
            m->load[device]++;
            return true;
        }
    }
    return false;
}

static void seat_at_lowest_load(struct matching *m, int rank)
{
    for (m->limit = 1; m->limit <= rank + 1; m->limit++) {
        memset(m->visited, false, (size_t)m->width * m->rank_count);
        if (seat(m, rank))
            return;
    }
}

int cuda_place(const struct cuda_offer *offers, int width, int rank_count, int rank)
{
    int offer_count = width * rank_count;
    struct matching m = {
        .offers = offers,
        .width = width,
        .rank_count = rank_count,
        .device_of_offer = memory_alloc(offer_count, sizeof(int)),
        .ordinal_of_rank = memory_alloc(rank_count, sizeof(int)),
        .load = memory_zeroed(offer_count, sizeof(int)),
        .visited = memory_alloc(offer_count, sizeof(bool)),
    };
    for (int i = 0; i < offer_count; i++)
        m.device_of_offer[i] = first_offer_like(offers, i);
    for (int i = 0; i < rank_count; i++)
        m.ordinal_of_rank[i] = NO_DEVICE;
    for (int i = 0; i < rank_count; i++)
        seat_at_lowest_load(&m, i);

    int ordinal = m.ordinal_of_rank[rank];
    free(m.device_of_offer);
    free(m.ordinal_of_rank);
    free(m.load);
    free(m.visited);
    return ordinal;
}
