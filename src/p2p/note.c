#include "p2p/note.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/handle.h"
#include "datatype/signature.h"

static void copy_text(char *to, size_t room, const char *from)
{
    memcpy(to, from, strnlen(from, room - 1));
}

void note_write(struct note *note, const struct buffer *data, struct site site)
{
    int64_t size = buffer_size(data);
    struct digest digest = signature_digest(data->type, size);
    MPI_Datatype first = data->type->basic ? data->type->basic->handle
                         : size            ? signature_basic_at(data->type, 0)->handle
                                           : MPI_BYTE;
    *note = (struct note){.signature = digest.hash,
                          .count = data->count,
                          .first_element = (uint16_t)(uintptr_t)first,
                          .is_derived = !data->type->basic,
                          .is_untyped = digest.is_untyped};
    copy_text(note->call, sizeof note->call, site_call(site) + strlen("MPI"));
    /* Of a long name, keep the end that has the line. */
    const char *location = site_location(site)->text;
    size_t excess = MAX(strlen(location) + 1, sizeof note->location) - sizeof note->location;
    copy_text(note->location, sizeof note->location, location + excess);
}

struct data_text {
    char text[MPI_MAX_OBJECT_NAME + 64];
};

static struct data_text data_text(const struct note *note)
{
    struct data_text data = {""};
    APPEND(data.text, "%" PRId64 " of %s%s", note->count,
           note->is_derived ? "a derived type that begins with " : "",
           datatype_label(handle_object((void *)(uintptr_t)note->first_element)));
    return data;
}

struct row note_row(const struct note *note, int rank)
{
    struct row row = {.rank = rank};
    APPEND(row.location.text, "%s", note->location);
    APPEND(row.call, "MPI%s", note->call);
    return row;
}

int note_compare(const struct note *note, int64_t size, const struct buffer *buffer, int rank)
{
    if (note->is_untyped || size == 0 || size > buffer_size(buffer))
        return MPI_SUCCESS;
    struct digest ours = signature_digest(buffer->type, size);
    if (ours.hash == note->signature || ours.is_untyped)
        return MPI_SUCCESS;
    struct note own;
    note_write(&own, buffer, site_now);
    error_describe("rank %d sends %s, but this rank takes them as %s", rank, data_text(note).text,
                   data_text(&own).text);
    error_cite(note_row(note, rank));
    error_advise(
        "MPI converts nothing: both sides must give the same basic types in the same order.");
    return MPI_ERR_TYPE;
}
