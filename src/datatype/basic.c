#include "datatype/basic.h"

#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#include "base/error.h"
#include "base/memory.h"

#define TYPE(handle, c_type, external_size, group, element)            \
    {handle,        #handle,       sizeof(c_type),    alignof(c_type), \
     external_size, GROUP_##group, ELEMENT_##element, NULL,            \
     NULL}
#define PAIR(handle, value, index, element) \
    {handle, #handle, 0, 0, 0, GROUP_PAIR, ELEMENT_##element, value, index}

/* A pair comes after its members. */
static const struct basic_type table[] = {
    TYPE(MPI_BYTE, char, 1, BYTE, UINT8),
    TYPE(MPI_PACKED, char, 1, NONE, NONE),
    /* The standard keeps MPI_CHAR for text, but programs add such numbers, and other MPIs let them.
     */
    TYPE(MPI_CHAR, char, 1, C_INTEGER, CHAR),
    TYPE(MPI_WCHAR, wchar_t, 2, NONE, UINT32),
    TYPE(MPI_SIGNED_CHAR, char, 1, C_INTEGER, INT8),
    TYPE(MPI_UNSIGNED_CHAR, char, 1, C_INTEGER, UINT8),
    TYPE(MPI_SHORT, short, 2, C_INTEGER, INT16),
    TYPE(MPI_UNSIGNED_SHORT, short, 2, C_INTEGER, UINT16),
    TYPE(MPI_INT, int, 4, C_INTEGER, INT32),
    TYPE(MPI_UNSIGNED, int, 4, C_INTEGER, UINT32),
    TYPE(MPI_LONG, long, 4, C_INTEGER, INT64),
    TYPE(MPI_UNSIGNED_LONG, long, 4, C_INTEGER, UINT64),
    TYPE(MPI_LONG_LONG_INT, long long, 8, C_INTEGER, INT64),
    TYPE(MPI_UNSIGNED_LONG_LONG, long long, 8, C_INTEGER, UINT64),
    TYPE(MPI_INT8_T, int8_t, 1, C_INTEGER, INT8),
    TYPE(MPI_UINT8_T, int8_t, 1, C_INTEGER, UINT8),
    TYPE(MPI_INT16_T, int16_t, 2, C_INTEGER, INT16),
    TYPE(MPI_UINT16_T, int16_t, 2, C_INTEGER, UINT16),
    TYPE(MPI_INT32_T, int32_t, 4, C_INTEGER, INT32),
    TYPE(MPI_UINT32_T, int32_t, 4, C_INTEGER, UINT32),
    TYPE(MPI_INT64_T, int64_t, 8, C_INTEGER, INT64),
    TYPE(MPI_UINT64_T, int64_t, 8, C_INTEGER, UINT64),
    TYPE(MPI_AINT, MPI_Aint, 8, OTHER_INTEGER, INT64),
    TYPE(MPI_COUNT, MPI_Count, 8, OTHER_INTEGER, INT64),
    TYPE(MPI_OFFSET, MPI_Offset, 8, OTHER_INTEGER, INT64),
    TYPE(MPI_FLOAT, float, 4, FLOATING, FLOAT),
    TYPE(MPI_DOUBLE, double, 8, FLOATING, DOUBLE),
    TYPE(MPI_LONG_DOUBLE, long double, 16, FLOATING, LONG_DOUBLE),
    TYPE(MPI_C_BOOL, bool, 1, LOGICAL, UINT8),
    TYPE(MPI_CXX_BOOL, bool, 1, LOGICAL, UINT8),
    TYPE(MPI_C_COMPLEX, float[2], 8, COMPLEX, FLOAT_COMPLEX),
    TYPE(MPI_CXX_FLOAT_COMPLEX, float[2], 8, COMPLEX, FLOAT_COMPLEX),
    TYPE(MPI_C_DOUBLE_COMPLEX, double[2], 16, COMPLEX, DOUBLE_COMPLEX),
    TYPE(MPI_CXX_DOUBLE_COMPLEX, double[2], 16, COMPLEX, DOUBLE_COMPLEX),
    TYPE(MPI_C_LONG_DOUBLE_COMPLEX, long double[2], 32, COMPLEX, LONG_DOUBLE_COMPLEX),
    TYPE(MPI_CXX_LONG_DOUBLE_COMPLEX, long double[2], 32, COMPLEX, LONG_DOUBLE_COMPLEX),

    /* Fortran's types, at the sizes that its compilers have by default. */
    TYPE(MPI_CHARACTER, char, 1, NONE, UINT8),
    TYPE(MPI_LOGICAL, int32_t, 4, LOGICAL, UINT32),
    TYPE(MPI_LOGICAL1, int8_t, 1, LOGICAL, UINT8),
    TYPE(MPI_LOGICAL2, int16_t, 2, LOGICAL, UINT16),
    TYPE(MPI_LOGICAL4, int32_t, 4, LOGICAL, UINT32),
    TYPE(MPI_LOGICAL8, int64_t, 8, LOGICAL, UINT64),
    TYPE(MPI_LOGICAL16, __int128, 16, LOGICAL, INT128),
    TYPE(MPI_INTEGER, int32_t, 4, OTHER_INTEGER, INT32),
    TYPE(MPI_INTEGER1, int8_t, 1, OTHER_INTEGER, INT8),
    TYPE(MPI_INTEGER2, int16_t, 2, OTHER_INTEGER, INT16),
    TYPE(MPI_INTEGER4, int32_t, 4, OTHER_INTEGER, INT32),
    TYPE(MPI_INTEGER8, int64_t, 8, OTHER_INTEGER, INT64),
    TYPE(MPI_INTEGER16, __int128, 16, OTHER_INTEGER, INT128),
    TYPE(MPI_REAL, float, 4, FLOATING, FLOAT),
    TYPE(MPI_DOUBLE_PRECISION, double, 8, FLOATING, DOUBLE),
    TYPE(MPI_REAL2, int16_t, 2, FLOATING, NONE),
    TYPE(MPI_REAL4, float, 4, FLOATING, FLOAT),
    TYPE(MPI_REAL8, double, 8, FLOATING, DOUBLE),
    TYPE(MPI_REAL16, quad, 16, FLOATING, QUAD),
    TYPE(MPI_COMPLEX, float[2], 8, COMPLEX, FLOAT_COMPLEX),
    TYPE(MPI_DOUBLE_COMPLEX, double[2], 16, COMPLEX, DOUBLE_COMPLEX),
    TYPE(MPI_COMPLEX4, int16_t[2], 4, COMPLEX, NONE),
    TYPE(MPI_COMPLEX8, float[2], 8, COMPLEX, FLOAT_COMPLEX),
    TYPE(MPI_COMPLEX16, double[2], 16, COMPLEX, DOUBLE_COMPLEX),
    TYPE(MPI_COMPLEX32, quad[2], 32, COMPLEX, NONE),

    PAIR(MPI_2INT, MPI_INT, MPI_INT, INT_INT),
    PAIR(MPI_SHORT_INT, MPI_SHORT, MPI_INT, SHORT_INT),
    PAIR(MPI_LONG_INT, MPI_LONG, MPI_INT, LONG_INT),
    PAIR(MPI_FLOAT_INT, MPI_FLOAT, MPI_INT, FLOAT_INT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT, DOUBLE_INT),
    PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT, LONG_DOUBLE_INT),
    PAIR(MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER, INT_INT),
    PAIR(MPI_2REAL, MPI_REAL, MPI_REAL, FLOAT_FLOAT),
    PAIR(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, DOUBLE_DOUBLE),

    {.handle = MPI_LB, .name = "MPI_LB"},
    {.handle = MPI_UB, .name = "MPI_UB"},
};

static struct datatype types[COUNT_OF(table)];
static struct datatype_part pair_parts[COUNT_OF(table)][2];

struct datatype *basic_byte = &types[0];

/* The types that basic_fortran_kind() has made. */
static struct datatype **kinds;
static size_t kind_count, kind_capacity;

static struct datatype *named(MPI_Datatype handle)
{
    return handle_object(handle);
}

static struct shape pair_shape(const struct datatype *value, const struct datatype *index)
{
    struct shape_list list = {0};
    shape_list_add(&list, value->shape);
    int64_t index_offset = ROUND_UP(datatype_size(value), index->shape.alignment);
    shape_list_add(&list, shape_shift(index->shape, index_offset, 1));
    return shape_list_finish(&list);
}

static struct shape marker_shape(bool is_lower)
{
    return (struct shape){.lower.origin = is_lower ? BOUND_MARKED : BOUND_NONE,
                          .upper.origin = is_lower ? BOUND_NONE : BOUND_MARKED};
}

void basic_types_open(void)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        const struct basic_type *basic = &table[i];
        struct datatype *type = &types[i];
        *type = (struct datatype){.committed = true,
                                  .permanent = true,
                                  .refs = 1,
                                  .handle = basic->handle,
                                  .basic = basic,
                                  .recipe.combiner = MPI_COMBINER_NAMED};
        snprintf(type->name, sizeof type->name, "%s", basic->name);
        if (basic->group == GROUP_PAIR) {
            type->parts = pair_parts[i];
            type->part_count = 2;
            type->parts[0] = (struct datatype_part){named(basic->value), 1};
            type->parts[1] = (struct datatype_part){named(basic->index), 1};
            datatype_set_shape(type, pair_shape(type->parts[0].type, type->parts[1].type));
        } else {
            datatype_set_shape(type, basic->size ? shape_basic(basic->size, basic->alignment)
                                                 : marker_shape(basic->handle == MPI_LB));
        }
        handle_open_predefined(basic->handle, HANDLE_DATATYPE, type);
    }
}

void basic_types_close(void)
{
    while (kind_count)
        datatype_release(kinds[--kind_count]);
    free(kinds);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        attributes_clear(&types[i].attributes, types[i].handle);
        shape_release(types[i].shape);
        handle_close(types[i].handle);
    }
}

MPI_Datatype basic_pair_of(MPI_Datatype value, MPI_Datatype index)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].value == value && table[i].index == index)
            return table[i].handle;
    return MPI_DATATYPE_NULL;
}

/*
 * Fortran's kinds, smallest first, with their decimal precision and exponent range. Half precision
 * is found only by its size, since selected_real_kind does not choose it.
 */
static const struct {
    MPI_Datatype handle;
    int typeclass, combiner, precision, range;
} fortran_kinds[] = {
    {MPI_INTEGER1, MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, 2},
    {MPI_INTEGER2, MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, 4},
    {MPI_INTEGER4, MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, 9},
    {MPI_INTEGER8, MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, 18},
    {MPI_INTEGER16, MPI_TYPECLASS_INTEGER, MPI_COMBINER_F90_INTEGER, 0, 38},
    {MPI_REAL2, MPI_TYPECLASS_REAL, MPI_COMBINER_NAMED, 0, 0},
    {MPI_REAL4, MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, 6, 37},
    {MPI_REAL8, MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, 15, 307},
    {MPI_REAL16, MPI_TYPECLASS_REAL, MPI_COMBINER_F90_REAL, 33, 4931},
    {MPI_COMPLEX4, MPI_TYPECLASS_COMPLEX, MPI_COMBINER_NAMED, 0, 0},
    {MPI_COMPLEX8, MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, 6, 37},
    {MPI_COMPLEX16, MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, 15, 307},
    {MPI_COMPLEX32, MPI_TYPECLASS_COMPLEX, MPI_COMBINER_F90_COMPLEX, 33, 4931},
};

MPI_Datatype basic_match_size(int typeclass, int size)
{
    for (size_t i = 0; i < COUNT_OF(fortran_kinds); i++)
        if (fortran_kinds[i].typeclass == typeclass &&
            datatype_size(named(fortran_kinds[i].handle)) == size)
            return fortran_kinds[i].handle;
    return MPI_DATATYPE_NULL;
}

static struct datatype *known_kind(int combiner, const int *arguments, size_t count)
{
    for (size_t i = 0; i < kind_count; i++) {
        const int64_t *known = kinds[i]->recipe.lists[RECIPE_INTEGERS].values;
        if (kinds[i]->recipe.combiner == combiner && known[0] == arguments[0] &&
            known[count - 1] == arguments[count - 1])
            return kinds[i];
    }
    return NULL;
}

static struct datatype *new_kind(const struct datatype *model, int combiner, const int *arguments,
                                 size_t count)
{
    struct recipe recipe = {.combiner = combiner};
    recipe_add(&recipe, RECIPE_INTEGERS, NUMBERS(arguments), (int64_t)count);
    struct datatype *type = NULL;
    datatype_create(model->shape, NULL, 0, recipe, &type);
    type->basic = model->basic;
    type->committed = type->permanent = true;
    kinds = memory_grow(kinds, &kind_capacity, kind_count + 1, sizeof *kinds);
    return kinds[kind_count++] = type;
}

int basic_fortran_kind(int combiner, int precision, int range, MPI_Datatype *handle)
{
    const int both[] = {precision, range};
    size_t count = combiner == MPI_COMBINER_F90_INTEGER ? 1 : 2;
    const int *arguments = both + 2 - count;
    for (size_t i = 0; i < COUNT_OF(fortran_kinds); i++) {
        if (fortran_kinds[i].combiner != combiner || fortran_kinds[i].precision < precision ||
            fortran_kinds[i].range < range)
            continue;
        const struct datatype *type = known_kind(combiner, arguments, count);
        if (!type)
            type = new_kind(named(fortran_kinds[i].handle), combiner, arguments, count);
        *handle = type->handle;
        return MPI_SUCCESS;
    }
    return error_set(MPI_ERR_ARG, "no Fortran kind has precision %d and range %d", precision,
                     range);
}
