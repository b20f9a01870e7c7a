#include "datatype/signature.h"

typedef int64_t measure_fn(const struct datatype *type);

static int64_t element_count(const struct datatype *type)
{
    return type->shape.elements;
}

/* Takes a prefix of the signature that is `amount` by one measure, and gives it by the other. */
static int64_t convert(const struct datatype *type, int64_t amount, measure_fn *from,
                       measure_fn *to)
{
    int64_t result = 0;
    while (amount > 0) {
        if (from(type) == 0)
            return MPI_UNDEFINED;
        result += amount / from(type) * to(type);
        amount %= from(type);
        if (amount == 0)
            break;
        if (type->part_count == 0)
            return MPI_UNDEFINED;
        const struct datatype_part *part = type->parts;
        for (; amount >= part->count * from(part->type); part++) {
            amount -= part->count * from(part->type);
            result += part->count * to(part->type);
        }
        type = part->type;
    }
    return result;
}

int64_t signature_elements_in(const struct datatype *type, int64_t size)
{
    return convert(type, size, datatype_size, element_count);
}

int64_t signature_size_of(const struct datatype *type, int64_t elements)
{
    return convert(type, elements, element_count, datatype_size);
}

bool signature_walk(const struct datatype *type, int64_t count, int64_t from,
                    bool (*visit)(const struct basic_type *basic, int64_t count, void *context),
                    void *context)
{
    int64_t size = datatype_size(type);
    if (from >= count * size)
        return true;
    if (type->part_count == 0)
        return visit(type->basic, count - from / size, context);
    if (type->part_count == 1)
        return signature_walk(type->parts->type, count * type->parts->count, from, visit, context);
    count -= from / size;
    for (from %= size; count > 0; count--) {
        for (int64_t i = 0; i < type->part_count; i++) {
            const struct datatype_part *part = &type->parts[i];
            if (!signature_walk(part->type, part->count, from, visit, context))
                return false;
            from = MAX(from - part->count * datatype_size(part->type), 0);
        }
    }
    return true;
}

/* The hash is a polynomial in the elements' codes, so that long repetitions take few steps. */
static const struct digest empty = {.scale = 1};

static struct digest join(struct digest first, struct digest second)
{
    return (struct digest){first.hash * second.scale + second.hash, first.scale * second.scale,
                           first.is_untyped || second.is_untyped};
}

static struct digest repeat(struct digest item, int64_t count)
{
    struct digest result = empty;
    for (; count; count /= 2, item = join(item, item))
        if (count % 2)
            result = join(result, item);
    return result;
}

static struct digest digest_of(struct datatype *type)
{
    if (type->digest.scale)
        return type->digest;
    type->digest = empty;
    for (int64_t i = 0; i < type->part_count; i++)
        type->digest =
            join(type->digest, repeat(digest_of(type->parts[i].type), type->parts[i].count));
    const struct basic_type *basic = type->basic;
    if (type->part_count == 0 && datatype_size(type) > 0)
        type->digest = (struct digest){basic->size * KERNEL_ELEMENTS + basic->element,
                                       UINT64_C(0x9e3779b97f4a7c15), basic_is_untyped(basic)};
    return type->digest;
}

struct digest signature_digest(struct datatype *type, int64_t size)
{
    struct digest result = empty;
    while (size > 0 && datatype_size(type) > 0) {
        result = join(result, repeat(digest_of(type), size / datatype_size(type)));
        size %= datatype_size(type);
        if (size == 0 || type->part_count == 0)
            break;
        const struct datatype_part *part = type->parts;
        for (; size >= part->count * datatype_size(part->type); part++) {
            size -= part->count * datatype_size(part->type);
            result = join(result, repeat(digest_of(part->type), part->count));
        }
        type = part->type;
    }
    result.hash += size; /* the bytes of a split element */
    return result;
}

const struct basic_type *signature_basic_at(const struct datatype *type, int64_t at)
{
    while (type->part_count) {
        const struct datatype_part *part = type->parts;
        for (at %= datatype_size(type); at >= part->count * datatype_size(part->type); part++)
            at -= part->count * datatype_size(part->type);
        type = part->type;
    }
    return type->basic;
}
