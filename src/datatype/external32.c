#include "datatype/external32.h"

#include <stdlib.h>

#include "base/memory.h"
#include "datatype/signature.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "only little-endian hosts are supported");

struct cursor {
    unsigned char *native;
    unsigned char *external;
    bool packing;
};

int64_t external32_size(const struct datatype *type)
{
    if (datatype_size(type) == 0)
        return 0;
    if (type->part_count == 0)
        return type->basic->external_size;
    int64_t total = 0;
    for (int64_t i = 0; i < type->part_count; i++)
        total += type->parts[i].count * external32_size(type->parts[i].type);
    return total;
}

static void copy_reversed(unsigned char *to, const unsigned char *from, int size)
{
    for (int i = 0; i < size; i++)
        to[i] = from[size - 1 - i];
}

static void convert_long_double(const struct cursor *at)
{
    long double native = 0;
    quad external;
    if (at->packing) {
        memcpy(&native, at->native, sizeof native);
        external = native;
        copy_reversed(at->external, (unsigned char *)&external, sizeof external);
    } else {
        copy_reversed((unsigned char *)&external, at->external, sizeof external);
        native = (long double)external;
        memcpy(at->native, &native, sizeof native);
    }
}

/* A long or a wchar_t is narrower outside, and is extended again on the way back. */
static void convert_plain(const struct cursor *at, int native_size, int external_size,
                          bool is_signed)
{
    if (at->packing) {
        copy_reversed(at->external, at->native, external_size);
        return;
    }
    memset(at->native, is_signed && at->external[0] >= 0x80 ? 0xff : 0, native_size);
    copy_reversed(at->native, at->external, external_size);
}

static bool convert(const struct basic_type *basic, int64_t count, void *cursor)
{
    struct cursor *at = cursor;
    int numbers = basic->group == GROUP_COMPLEX ? 2 : 1;
    int native_size = basic->size / numbers;
    int external_size = basic->external_size / numbers;
    for (int64_t i = 0; i < count * numbers; i++) {
        if (basic->element == ELEMENT_LONG_DOUBLE || basic->element == ELEMENT_LONG_DOUBLE_COMPLEX)
            convert_long_double(at);
        else
            convert_plain(at, native_size, external_size, basic->element == ELEMENT_INT64);
        at->native += native_size;
        at->external += external_size;
    }
    return true;
}

void external32_pack(const struct buffer *buffer, const struct buffer *out)
{
    void *native = buffer_packed_copy(buffer);
    void *external = memory_alloc(out->count, 1);
    signature_walk(buffer->type, buffer->count, 0, convert,
                   &(struct cursor){native, external, true});
    buffer_unpack(out, 0, out->count, external);
    free(external);
    free(native);
}

void external32_unpack(const struct buffer *buffer, const struct buffer *in)
{
    void *external = buffer_packed_copy(in);
    void *native = memory_alloc(buffer_size(buffer), 1);
    signature_walk(buffer->type, buffer->count, 0, convert,
                   &(struct cursor){native, external, false});
    buffer_unpack(buffer, 0, buffer_size(buffer), native);
    free(native);
    free(external);
}

struct limited_cursor {
    struct cursor at;
    int64_t room; /* external bytes */
};

static bool convert_what_fits(const struct basic_type *basic, int64_t count, void *cursor)
{
    struct limited_cursor *limited = cursor;
    int64_t fitting = MIN(count, limited->room / basic->external_size);
    convert(basic, fitting, &limited->at);
    limited->room -= fitting * basic->external_size;
    return fitting == count;
}

int64_t external32_convert_some(const struct buffer *buffer, int64_t *from, void *external,
                                int64_t size, enum sweep_direction direction)
{
    /* No type is more than twice as wide in memory. */
    int64_t most = MIN(2 * size, buffer_size(buffer) - *from);
    if (most == 0)
        return 0;
    unsigned char *native = memory_alloc(most, 1);
    struct limited_cursor cursor = {{native, external, direction == SWEEP_PACK}, size};
    if (direction == SWEEP_PACK)
        buffer_pack(buffer, *from, most, native);
    signature_walk(buffer->type, buffer->count, *from, convert_what_fits, &cursor);
    int64_t converted = cursor.at.native - native;
    if (direction == SWEEP_UNPACK)
        buffer_unpack(buffer, *from, converted, native);
    *from += converted;
    free(native);
    return size - cursor.room;
}
