/*
 * A rank's view of a file: copies of the filetype, or tiles, laid from a displacement on. A
 * position counts the bytes that the view shows, and an offset those of the file.
 */
#pragma once

#include "datatype/comb.h"
#include "datatype/datatype.h"
#include "datatype/survey.h"

enum datarep {
    DATAREP_NATIVE,
    DATAREP_INTERNAL,
    DATAREP_EXTERNAL32,
    DATAREPS,
};

extern const char *const datarep_names[DATAREPS];

struct view {
    int64_t displacement;
    struct datatype *etype, *filetype;
    enum datarep datarep;
    /* The rest is as in the file, where external32 may give types other sizes. */
    int64_t etype_size;
    struct layout tile;
    int64_t extent;
    struct survey survey; /* of one tile */
};

/* Checks the types against the standard's rules. Only on success is there a view to release. */
int view_create(int64_t displacement, struct datatype *etype, struct datatype *filetype,
                enum datarep datarep, bool writable, struct view *view);
void view_release(const struct view *view);

/* A type's measures in the file. */
int64_t view_size_of(const struct view *view, const struct datatype *type);
int64_t view_extent_of(const struct view *view, const struct datatype *type);

static inline bool view_is_contiguous(const struct view *view)
{
    return !view->tile.node && view->tile.size == view->extent;
}

/* Whether it has gaps between runs so short that a system call for each costs more than a message.
 */
bool view_is_fragmented(const struct view *view);

/* Whether `size` bytes from etype `index` on have offsets that a file can have. */
bool view_reaches(const struct view *view, int64_t index, int64_t size);

/* The rest take only positions that the view reaches. */
int64_t view_offset_of(const struct view *view, int64_t position);

/* Whether offsets rise with these positions, as they do unless runs or tiles overlap. */
bool view_is_ordered(const struct view *view, struct range positions);

/* Offsets that include those of `positions`, and no others at the ends if they are ordered. */
struct range view_bounds(const struct view *view, struct range positions);

/* The first of `positions` that lies at or past `offset`; otherwise their end. */
int64_t view_search(const struct view *view, struct range positions, int64_t offset);

/* The first etype that begins at or past the end of a file of `size` bytes. */
int64_t view_end(const struct view *view, int64_t size);

/* Replaces `combs` with the offsets of `positions`. */
void view_collect(const struct view *view, struct range positions, struct combs *combs);
