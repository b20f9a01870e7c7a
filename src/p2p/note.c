#include "p2p/note.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/handle.h"
#include "datatype/signature.h"

static NEVER_INLINE const struct basic_type *describe_derived(struct type_note *note,
                                                              const struct buffer *data)
{
    struct digest digest = signature_digest(data->type, buffer_size(data));
    note->signature = digest.hash;
    note->is_derived = true;
    note->is_untyped = digest.is_untyped;
    return buffer_size(data) ? signature_basic_at(data->type, 0) : basic_byte->basic;
}

void type_note_write(struct type_note *note, const struct buffer *data)
{
    memset(note, 0, sizeof *note); /* its padding travels too */
    const struct basic_type *first =
        data->type->basic ? data->type->basic : describe_derived(note, data);
    note->count = data->count;
    note->first_element = (uint16_t)(uintptr_t)first->handle;
}

static struct datatype *first_type(const struct type_note *note)
{
    return handle_object((void *)(uintptr_t)note->first_element);
}

struct data_text {
    char text[MPI_MAX_OBJECT_NAME + 64];
};

static struct data_text data_text(const struct type_note *note)
{
    struct data_text data = {""};
    APPEND(data.text, "%" PRId64 " of %s%s", note->count,
           note->is_derived ? "a derived type that begins with " : "",
           datatype_label(first_type(note)));
    return data;
}

COLD static int describe_difference(const struct type_note *note, const struct buffer *buffer,
                                    int rank)
{
    struct type_note own;
    type_note_write(&own, buffer);
    error_describe("rank %d sends %s, but this rank takes them as %s", rank, data_text(note).text,
                   data_text(&own).text);
    error_advise(
        "MPI converts nothing: both sides must give the same basic types in the same order.");
    return MPI_ERR_TYPE;
}

static NEVER_INLINE int compare_signatures(const struct type_note *note, int64_t size,
                                           const struct buffer *buffer, int rank)
{
    if (size == 0 || size > buffer_size(buffer))
        return MPI_SUCCESS;
    struct digest theirs = note->is_derived
                               ? (struct digest){note->signature, .is_untyped = note->is_untyped}
                               : signature_digest(first_type(note), size);
    struct digest ours = signature_digest(buffer->type, size);
    if (ours.hash == theirs.hash || ours.is_untyped || theirs.is_untyped)
        return MPI_SUCCESS;
    return describe_difference(note, buffer, rank);
}

int type_note_compare(const struct type_note *note, int64_t size, const struct buffer *buffer,
                      int rank)
{
    bool is_same = !note->is_derived && (uintptr_t)buffer->type->handle == note->first_element;
    return is_same ? MPI_SUCCESS : compare_signatures(note, size, buffer, rank);
}

static void copy_text(char *to, size_t room, const char *from)
{
    memcpy(to, from, strnlen(from, room - 1));
}

static void describe_call(struct note *note)
{
    memset(note, 0, sizeof *note);
    copy_text(note->call, sizeof note->call, site_call(site_now) + strlen("MPI"));
    /* Of a long name, keep the end that has the line. */
    const char *location = site_location(site_now)->text;
    size_t excess = MAX(strlen(location) + 1, sizeof note->location) - sizeof note->location;
    copy_text(note->location, sizeof note->location, location + excess);
}

void note_write(struct note *note, const struct buffer *data)
{
    static struct site latest_site;
    static struct note latest;
    if (!sites_are_same(latest_site, site_now))
        describe_call(&latest);
    latest_site = site_now;
    *note = latest;
    type_note_write(&note->types, data);
}

struct row note_row(const struct note *note, int rank)
{
    struct row row = {.rank = rank};
    APPEND(row.location.text, "%s", note->location);
    APPEND(row.call, "MPI%s", note->call);
    return row;
}
