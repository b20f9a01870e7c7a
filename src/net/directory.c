#include "net/directory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "boot/host.h"
#include "boot/job.h"

#define CARD_KEY JOB_KEY("card")
#define CARD_SPACE (16 * KIB)

static char *local_cards;
static struct card *remote_card;

static struct card *local_card(int local_rank)
{
    return (struct card *)(local_cards + local_rank * CARD_SPACE);
}

void directory_publish(const void *address, size_t size, uint32_t geometry)
{
    if (sizeof(struct card) + size > CARD_SPACE)
        error_fatal("UCX's address takes %zu bytes; name fewer devices in UCX_NET_DEVICES", size);
    local_cards = host_share(job.local_size * CARD_SPACE);
    struct card *card = local_card(job.local_rank);
    *card = (struct card){.leader = job.local_ranks[0], .geometry = geometry};
    gethostname(card->host_name, sizeof card->host_name);
    memcpy(card->address, address, size);
    if (job_spans_hosts())
        job_publish(CARD_KEY, card, sizeof *card + size);
}

void directory_check_geometry(void)
{
    if (local_card(job.local_rank)->geometry != local_card(0)->geometry)
        error_fatal(
            "this rank's UCX version, UCX_TLS, or UCX_ variables for FIFO and segment sizes "
            "differ from rank %d's",
            job.local_ranks[0]);
}

const struct card *directory_lookup(int rank)
{
    int local_rank = job_local_rank_of(rank);
    if (local_rank >= 0)
        return local_card(local_rank);
    directory_close();
    return remote_card = job_lookup(rank, CARD_KEY);
}

void directory_close(void)
{
    free(remote_card);
    remote_card = NULL;
}
