#include "io/payload.h"

#include <stdlib.h>

#include "base/memory.h"
#include "datatype/external32.h"

bool payload_is_in_place(const struct payload *payload)
{
    return !payload->is_external32 && buffer_is_plain(&payload->buffer);
}

/* Converts what whole elements there are in, or room for in, `size` bytes from `at` on. */
static int64_t convert(struct payload *payload, int64_t at, int64_t size)
{
    return external32_convert_some(&payload->buffer, &payload->done, payload->piece + at, size,
                                   payload->writes ? SWEEP_PACK : SWEEP_UNPACK);
}

char *payload_next(struct payload *payload, int64_t size)
{
    if (payload_is_in_place(payload))
        return (char *)((uintptr_t)buffer_start(&payload->buffer) + payload->done);
    int64_t room = size + EXTERNAL32_MAX_ELEMENT;
    payload->piece = memory_grow(payload->piece, &payload->capacity, room, 1);
    memmove(payload->piece, payload->piece + payload->kept_at, payload->kept);
    payload->kept_at = 0;
    if (!payload->writes)
        return payload->piece + payload->kept;
    if (!payload->is_external32)
        buffer_pack(&payload->buffer, payload->done, size, payload->piece);
    else if (payload->kept < size)
        payload->kept += convert(payload, payload->kept, room - payload->kept);
    return payload->piece;
}

void payload_advance(struct payload *payload, int64_t size)
{
    if (!payload->is_external32) {
        if (!payload->writes && !payload_is_in_place(payload))
            buffer_unpack(&payload->buffer, payload->done, size, payload->piece);
        payload->done += size;
        return;
    }
    if (!payload->writes)
        payload->kept += size;
    payload->kept_at = payload->writes ? size : convert(payload, 0, payload->kept);
    payload->kept -= payload->kept_at;
}

void payload_release(const struct payload *payload)
{
    free(payload->piece);
}
