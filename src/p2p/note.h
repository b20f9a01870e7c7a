/* In check mode, what a sender says of its data, for the receiver to compare with its own. */
#pragma once

#include "base/site.h"
#include "net/net.h"

struct type_note {
    uint64_t signature; /* only of a derived type, like `is_untyped` */
    int64_t count;
    uint16_t first_element; /* a predefined handle */
    bool is_derived, is_untyped;
};

void type_note_write(struct type_note *note, const struct buffer *data);

/*
 * Fails unless the `size` bytes that `rank` of the job sent suit the beginning of `buffer`. The
 * caller may then cite the sender's call.
 */
int type_note_compare(const struct type_note *note, int64_t size, const struct buffer *buffer,
                      int rank);

struct note {
    uint64_t receipt; /* for net/ */
    struct type_note types;
    char call[32]; /* after the "MPI" */
    char location[40];
};

static_assert(sizeof(struct note) == NET_NOTE_SIZE, "net/ carries it");

/* For the call in progress. */
void note_write(struct note *note, const struct buffer *data);

/* The sender's call. `rank` is its rank in the job. */
struct row note_row(const struct note *note, int rank);
