/* Shares out a host's GPUs among its ranks, each of which may see different ones. */
#pragma once

#include "cuda/device.h"

#define NO_DEVICE (-1)

/* A device as one rank sees it. */
struct cuda_offer {
    struct cuda_device device;
    enum {
        OFFER_ABSENT, /* the rank has no device of this ordinal */
        OFFER_OPEN,
        OFFER_PROHIBITED,
        OFFER_REFUSED, /* it would not give the rank a context */
    } state;
};

/*
 * `offers` has `width` for each rank, by ordinal. Returns the ordinal for `rank`, such that the
 * busiest device has as few ranks as can be; or NO_DEVICE.
 */
int cuda_place(const struct cuda_offer *offers, int width, int rank_count, int rank);
