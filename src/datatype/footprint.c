#include "datatype/footprint.h"

#include "datatype/survey.h"

struct memory_block footprint_span(const struct buffer *buffer)
{
    const struct datatype *type = buffer->type;
    int64_t reach = (buffer->count - 1) * type->extent;
    return (struct memory_block){(uintptr_t)buffer_lowest_byte(buffer) + MIN(reach, 0),
                                 type->shape.true_upper.at - type->shape.true_lower.at +
                                     MAX(reach, -reach)};
}

struct memory_block footprint_block_at(const struct buffer *buffer, int64_t at)
{
    if (buffer_is_dense(buffer))
        return (struct memory_block){(uintptr_t)buffer_start(buffer) + at,
                                     buffer_size(buffer) - at};
    struct range run = survey_run_at(&buffer->type->shape.layout, buffer->type->extent, at);
    return (struct memory_block){(uintptr_t)buffer->base + run.first, range_size(run)};
}
