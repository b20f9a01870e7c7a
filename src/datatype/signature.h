/* Questions about the sequence of basic types in a datatype. */
#pragma once

#include "datatype/basic.h"

/* How many basic elements the first `size` packed bytes hold; MPI_UNDEFINED if they split one. */
int64_t signature_elements_in(const struct datatype *type, int64_t size);

/* The packed size of the first `elements` basic elements. */
int64_t signature_size_of(const struct datatype *type, int64_t elements);

/*
 * Calls `visit` on each run of one basic type in `count` of `type`, until it returns false. Packed
 * byte `from` is the first, and begins an element.
 */
bool signature_walk(const struct datatype *type, int64_t count, int64_t from,
                    bool (*visit)(const struct basic_type *basic, int64_t count, void *context),
                    void *context);

static inline bool basic_is_untyped(const struct basic_type *basic)
{
    return basic->handle == MPI_BYTE || basic->handle == MPI_PACKED;
}

/*
 * Of the first `size` packed bytes of any number of `type`. Basic types that are stored alike, such
 * as MPI_INT and MPI_INT32_T, count as the same.
 */
struct digest signature_digest(struct datatype *type, int64_t size);

/* The basic type that packed byte `at` of any number of `type` belongs to. */
const struct basic_type *signature_basic_at(const struct datatype *type, int64_t at);
