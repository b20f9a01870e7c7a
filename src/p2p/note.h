/* In check mode, what a sender says of its data, so that the receiver can compare it with its own.
 */
#pragma once

#include "base/site.h"
#include "net/net.h"

struct note {
    uint64_t signature;
    int64_t count;
    uint16_t first_element; /* a predefined handle */
    bool is_derived, is_untyped;
    char call[36]; /* after the "MPI" */
    char location[40];
};

_Static_assert(sizeof(struct note) == NET_NOTE_SIZE, "net/ carries it");

void note_write(struct note *note, const struct buffer *data, struct site site);

/* The sender's call. `rank` is its rank in the job. */
struct row note_row(const struct note *note, int rank);

/* Fails unless the `size` bytes that `rank` of the job sent suit the beginning of `buffer`. */
int note_compare(const struct note *note, int64_t size, const struct buffer *buffer, int rank);
