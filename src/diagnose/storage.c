#include "diagnose/storage.h"

#include <inttypes.h>

#include "base/debuginfo.h"
#include "base/error.h"
#include "base/mistake.h"
#include "base/once.h"
#include "datatype/footprint.h"
#include "datatype/signature.h"
#include "diagnose/variable.h"

/* A wrong type shows within the first few elements. */
#define BASIC_ELEMENTS_CHECKED 8
#define DERIVED_ELEMENTS_CHECKED 256

#define CACHE_BITS 8
#define CACHE_WAYS 4

/*
 * Finding a variable takes microseconds, and a loop passes one row after another of the same few
 * arrays. So a check stands for all like buffers that the same argument has in that region.
 */
struct precedent {
    uint64_t key;
    uintptr_t address;
    struct region region;
};

static struct precedent precedents[1 << CACHE_BITS][CACHE_WAYS]; /* the latest first */

static int elements_checked(const struct datatype *type)
{
    return type->basic ? BASIC_ELEMENTS_CHECKED : DERIVED_ELEMENTS_CHECKED;
}

/* At another depth of the stack, the same addresses are those of other variables. */
static uint64_t key_of(const struct buffer *buffer, const char *name)
{
    uint64_t call =
        hash_bits((uintptr_t)site_now.caller, 63) + (uintptr_t)__builtin_frame_address(0);
    uint64_t argument = hash_bits(call, 63) + (uintptr_t)name;
    uint64_t shape = hash_bits((uintptr_t)buffer->type->handle, 62) +
                     MIN(buffer->count, elements_checked(buffer->type));
    return hash_bits(argument, 63) + shape;
}

static bool covers(const struct precedent *precedent, struct memory_block span)
{
    const struct region *region = &precedent->region;
    if (span.start < region->first || span.start >= region->end)
        return false;
    return !region->item_size ||
           (span.start + span.size <= region->end &&
            (span.start == precedent->address ||
             (int64_t)(span.start - precedent->address) % region->item_size == 0));
}

static void warn(const char *kind, const char *fault, const char *advice)
{
    if (!once_at(kind, site_now))
        return;
    struct finding finding;
    mistake_begin(&finding, kind, site_now, fault);
    finding_note(&finding, "%s", advice);
    error_warn_of(&finding);
}

static bool holds(const struct variable *variable, struct memory_block block)
{
    return block.start >= variable->start &&
           block.start + block.size <= variable->start + variable->size;
}

/* A type that is made from addresses may gather separate variables. */
static bool may_span_variables(const struct datatype *type)
{
    for (; !type->basic; type = type->parts->type) {
        int combiner = type->recipe.combiner;
        if (type->part_count != 1 || combiner == MPI_COMBINER_STRUCT ||
            combiner == MPI_COMBINER_HVECTOR || combiner == MPI_COMBINER_HINDEXED ||
            combiner == MPI_COMBINER_HINDEXED_BLOCK)
            return true;
    }
    return false;
}

static bool check_size(const struct buffer *buffer, const char *name,
                       const struct variable *variable)
{
    struct memory_block span = footprint_span(buffer);
    struct buffer first_item = buffer_slice(buffer, 0, 1);
    if (variable->is_target || holds(variable, span) ||
        (may_span_variables(buffer->type) && !holds(variable, footprint_span(&first_item))))
        return true;
    char fault[512] = "";
    APPEND(fault,
           "%s is %" PRId64 " of %s, which take %" PRId64 " bytes, but the variable '%s' has ",
           name, buffer->count, datatype_label(buffer->type), span.size, variable->name);
    if (span.start > variable->start)
        APPEND(fault, "%" PRId64 " from there on",
               variable->size - (int64_t)(span.start - variable->start));
    else
        APPEND(fault, "%" PRId64, variable->size);
    warn("buffer-size", fault,
         variable_scalar_at(variable, variable->start).kind == SCALAR_POINTER
             ? "The variable holds pointers. To pass what one points to, leave out the &."
             : "Make the variable larger, or check the count and the datatype.");
    return false;
}

static bool suits(const struct basic_type *basic, struct scalar scalar)
{
    bool is_floating = basic->group & (GROUP_FLOATING | GROUP_COMPLEX);
    int size = basic->group & GROUP_COMPLEX ? basic->size / 2 : basic->size;
    if (basic_is_untyped(basic) || scalar.kind == SCALAR_UNKNOWN)
        return true;
    if (scalar.kind == SCALAR_PADDING || scalar.offset || scalar.size != size ||
        is_floating != (scalar.kind == SCALAR_FLOATING))
        return false;
    if (!(basic->group & GROUP_C_INTEGER))
        return true;
    bool is_unsigned = basic->element >= ELEMENT_UINT8 && basic->element <= ELEMENT_UINT64;
    return scalar.kind != (is_unsigned ? SCALAR_SIGNED : SCALAR_UNSIGNED);
}

static void warn_of_type(const char *name, const struct variable *variable, uintptr_t address,
                         const struct basic_type *basic, struct scalar scalar)
{
    char fault[512] = "";
    APPEND(fault, "%s has %s", name, basic->name);
    if (address > variable->start)
        APPEND(fault, " at byte %" PRIuPTR " of", address - variable->start);
    else
        APPEND(fault, " in");
    APPEND(fault, " %s '%s', where there is %s%s",
           variable->is_target ? "the target of" : "the variable", variable->name,
           scalar.offset ? "the middle of " : "",
           scalar.kind == SCALAR_PADDING ? "padding"
           : scalar.type_name            ? scalar.type_name
                                         : "another type");
    warn("buffer-type", fault,
         scalar.kind == SCALAR_POINTER
             ? "A pointer means nothing on another rank. Pass what it points to."
             : "MPI converts nothing: the datatype must be that of the variable. Raw bytes are "
               "MPI_BYTE.");
}

static void check_types(const struct buffer *buffer, const char *name,
                        const struct variable *variable)
{
    int left = elements_checked(buffer->type);
    for (int64_t at = 0; at < buffer_size(buffer) && left--;) {
        const struct basic_type *basic = signature_basic_at(buffer->type, at);
        uintptr_t address = footprint_block_at(buffer, at).start;
        at += basic->size;
        if (!holds(variable, (struct memory_block){address, 1}))
            continue;
        struct scalar scalar = variable_scalar_at(variable, address);
        if (!suits(basic, scalar)) {
            warn_of_type(name, variable, address, basic, scalar);
            return;
        }
    }
}

static NEVER_INLINE struct region check_variable(const struct buffer *buffer, const char *name)
{
    debuginfo_lock();
    struct variable variable;
    struct region region;
    if (variable_find(footprint_block_at(buffer, 0).start, &variable, &region) &&
        check_size(buffer, name, &variable))
        check_types(buffer, name, &variable);
    debuginfo_unlock();
    return region;
}

void storage_check(const struct buffer *buffer, const char *name)
{
    if (!buffer_size(buffer) || buffer->gpu)
        return;
    uint64_t key = key_of(buffer, name);
    struct memory_block span = footprint_span(buffer);
    struct precedent *ways = precedents[hash_bits(key, CACHE_BITS)];
    for (int i = 0; i < CACHE_WAYS; i++)
        if (ways[i].key == key && covers(&ways[i], span))
            return;
    struct region region = check_variable(buffer, name);
    /* Its pieces are in several variables, or it has been reported. */
    if (!covers(&(struct precedent){key, span.start, region}, span))
        region = (struct region){span.start, span.start + 1, 0};
    memmove(ways + 1, ways, (CACHE_WAYS - 1) * sizeof *ways);
    ways[0] = (struct precedent){key, span.start, region};
}
