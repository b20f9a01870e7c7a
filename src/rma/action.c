#include "rma/action.h"

#include <stdlib.h>

#include "base/memory.h"

const struct datatype *action_element_of(const struct datatype *type)
{
    if (type->basic)
        return type;
    const struct datatype *element = NULL;
    const struct datatype *previous = NULL;
    for (int64_t i = 0; i < type->part_count; i++) {
        const struct datatype_part *part = &type->parts[i];
        if (part->type == previous || part->count == 0 || datatype_size(part->type) == 0)
            continue;
        const struct datatype *found = action_element_of(part->type);
        if (!found || (element && found != element))
            return NULL;
        element = found;
        previous = part->type;
    }
    return element;
}

/* Where a piece of the packed bytes is: in the buffer if that is plain, otherwise in `room`. */
static char *packed_piece(const struct buffer *buffer, int64_t from, int64_t length, char *room)
{
    if (buffer_is_plain(buffer))
        return buffer_start(buffer) + from;
    buffer_pack(buffer, from, length, room);
    return room;
}

/* Pieces fit the cache, unless each would cost a round trip to a GPU. */
static void combine(const struct action *action, const struct buffer *target,
                    const struct buffer *operand)
{
    alignas(CACHE_LINE) char small[16 * KIB];
    int64_t size = buffer_size(operand);
    bool on_gpu = target->gpu || operand->gpu;
    int64_t most = on_gpu ? MIN(size, 8 * MIB) : (int64_t)sizeof small / 2;
    most -= most % action->element_size;
    char *room = on_gpu ? memory_alloc(2, most) : small;

    for (int64_t done = 0; done < size; done += most) {
        int64_t length = MIN(most, size - done);
        char *values = packed_piece(target, done, length, room);
        kernels[action->element][action->operation](
            values, packed_piece(operand, done, length, room + most), values,
            length / action->element_size);
        if (values == room)
            buffer_unpack(target, done, length, room);
    }
    if (on_gpu)
        free(room);
}

static void swap_if_equal(const struct buffer *target, const struct buffer *operand)
{
    char room[SWAP_MAX_SIZE];
    int64_t size = buffer_size(target);
    if (memcmp(packed_piece(target, 0, size, room), buffer_start(operand) + size, size) == 0)
        buffer_unpack(target, 0, size, buffer_start(operand));
}

void action_perform(const struct action *action, const struct buffer *target,
                    const struct buffer *operand, const struct buffer *result)
{
    if (action->fetches)
        buffer_copy(result, target);
    if (action->effect == EFFECT_REPLACE)
        buffer_copy(target, operand);
    else if (action->effect == EFFECT_COMBINE)
        combine(action, target, operand);
    else if (action->effect == EFFECT_SWAP_IF_EQUAL)
        swap_if_equal(target, operand);
}
