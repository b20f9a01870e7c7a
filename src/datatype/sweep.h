/* The one sweep over a layout, which moves its bytes to or from their packed form. */
#pragma once

#include "datatype/layout.h"

enum sweep_direction {
    SWEEP_PACK,
    SWEEP_UNPACK,
};

/*
 * Copies of `item` lie `stride` bytes apart from `origin` on. Moves the packed bytes from `from` to
 * `from + length` to or from `packed`. It keeps no state, so pieces may come in any order.
 * Addresses are integers because MPI_BOTTOM is a null pointer.
 */
void sweep(const struct layout *item, uintptr_t origin, int64_t stride, int64_t from,
           int64_t length, char *packed, enum sweep_direction direction);
