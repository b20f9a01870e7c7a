/* Committing, freeing, measuring and decoding datatypes, and finding predefined ones. */
#include "api/argument.h"

static struct datatype *arg_type_at(struct call *call, const MPI_Datatype *datatype)
{
    ARG_POINTER(call, datatype);
    return call_ok(call) ? ARG_TYPE(call, *datatype) : NULL;
}

API(MPI_Type_commit)(MPI_Datatype *datatype)
{
    struct call call = CALL;
    struct datatype *type = arg_type_at(&call, datatype);
    if (call_ok(&call))
        type->committed = true;
    return call_end(&call);
}

API(MPI_Type_free)(MPI_Datatype *datatype)
{
    struct call call = CALL;
    struct datatype *type = arg_type_at(&call, datatype);
    REQUIRE(&call, !type->permanent, MPI_ERR_TYPE,
            "*datatype = %s is predefined and cannot be freed", type->name);
    if (call_ok(&call))
        call.error = datatype_unshare(type);
    if (call_ok(&call))
        *datatype = MPI_DATATYPE_NULL;
    return call_end(&call);
}

static int get_size(struct call call, MPI_Datatype datatype, struct results size)
{
    const struct datatype *type = ARG_TYPE(&call, datatype);
    arg_array(&call, "size", size.values, 1);
    if (call_ok(&call))
        results_put(size, 0, datatype_size(type));
    return call_end(&call);
}

#define SIZE(count_t, displacement_t) MPI_Datatype datatype, count_t *size

API_AND_LARGE(MPI_Type_size, SIZE, get_size(CALL, datatype, RESULTS(size)))

API(MPI_Type_size_x)(MPI_Datatype datatype, MPI_Count *size)
{
    return get_size(CALL, datatype, RESULTS(size));
}

static int get_extent(struct call call, bool of_data, MPI_Datatype datatype, MPI_Count *lb,
                      MPI_Count *extent)
{
    const struct datatype *type = ARG_TYPE(&call, datatype);
    ARG_POINTER(&call, lb);
    ARG_POINTER(&call, extent);
    if (call_ok(&call)) {
        const struct shape *shape = &type->shape;
        *lb = of_data ? shape->true_lower.at : shape->lower.at;
        *extent = (of_data ? shape->true_upper.at : shape->upper.at) - *lb;
    }
    return call_end(&call);
}

API(MPI_Type_get_extent)(MPI_Datatype datatype, MPI_Aint *lb, MPI_Aint *extent)
{
    return get_extent(CALL, false, datatype, lb, extent);
}

API(MPI_Type_get_extent_c)(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    return get_extent(CALL, false, datatype, lb, extent);
}

API(MPI_Type_get_extent_x)(MPI_Datatype datatype, MPI_Count *lb, MPI_Count *extent)
{
    return get_extent(CALL, false, datatype, lb, extent);
}

API(MPI_Type_extent)(MPI_Datatype datatype, MPI_Aint *extent)
{
    return get_extent(CALL, false, datatype, &(MPI_Aint){0}, extent);
}

API(MPI_Type_lb)(MPI_Datatype datatype, MPI_Aint *displacement)
{
    return get_extent(CALL, false, datatype, displacement, &(MPI_Aint){0});
}

API(MPI_Type_ub)(MPI_Datatype datatype, MPI_Aint *displacement)
{
    MPI_Aint extent = 0;
    int error = get_extent(CALL, false, datatype, displacement, &extent);
    if (!error)
        *displacement += extent;
    return error;
}

API(MPI_Type_get_true_extent)(MPI_Datatype datatype, MPI_Aint *true_lb, MPI_Aint *true_extent)
{
    return get_extent(CALL, true, datatype, true_lb, true_extent);
}

API(MPI_Type_get_true_extent_c)(MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    return get_extent(CALL, true, datatype, true_lb, true_extent);
}

API(MPI_Type_get_true_extent_x)(MPI_Datatype datatype, MPI_Count *true_lb, MPI_Count *true_extent)
{
    return get_extent(CALL, true, datatype, true_lb, true_extent);
}

/* The types that a constructor was given. A named pair has parts too, but no constructor. */
static int64_t given_type_count(const struct datatype *type)
{
    return type->recipe.combiner == MPI_COMBINER_NAMED ? 0 : type->part_count;
}

static const struct datatype *arg_decodable(struct call *call, MPI_Datatype datatype, bool large)
{
    const struct datatype *type = ARG_TYPE(call, datatype);
    REQUIRE(call, large || type->recipe.lists[RECIPE_LARGE_COUNTS].count == 0, MPI_ERR_TYPE,
            "datatype was made with large counts, so only the _c form of this call can decode it");
    return type;
}

API(MPI_Type_get_envelope)(MPI_Datatype datatype, int *num_integers, int *num_addresses,
                           int *num_datatypes, int *combiner)
{
    struct call call = CALL;
    const struct datatype *type = arg_decodable(&call, datatype, false);
    CALL_REPORT(&call, num_integers, (int)type->recipe.lists[RECIPE_INTEGERS].count);
    CALL_REPORT(&call, num_addresses, (int)type->recipe.lists[RECIPE_ADDRESSES].count);
    CALL_REPORT(&call, num_datatypes, (int)given_type_count(type));
    CALL_REPORT(&call, combiner, type->recipe.combiner);
    return call_end(&call);
}

API(MPI_Type_get_envelope_c)(MPI_Datatype datatype, MPI_Count *num_integers,
                             MPI_Count *num_addresses, MPI_Count *num_large_counts,
                             MPI_Count *num_datatypes, int *combiner)
{
    struct call call = CALL;
    const struct datatype *type = arg_decodable(&call, datatype, true);
    CALL_REPORT(&call, num_integers, (MPI_Count)type->recipe.lists[RECIPE_INTEGERS].count);
    CALL_REPORT(&call, num_addresses, (MPI_Count)type->recipe.lists[RECIPE_ADDRESSES].count);
    CALL_REPORT(&call, num_large_counts, (MPI_Count)type->recipe.lists[RECIPE_LARGE_COUNTS].count);
    CALL_REPORT(&call, num_datatypes, given_type_count(type));
    CALL_REPORT(&call, combiner, type->recipe.combiner);
    return call_end(&call);
}

static void arg_room(struct call *call, const char *what, const void *array, int64_t room,
                     int64_t needed)
{
    REQUIRE(call, room >= needed, MPI_ERR_ARG, "max_%s = %" PRId64 ", but the type has %" PRId64,
            what, room, needed);
    REQUIRE(call, array || needed == 0, MPI_ERR_ARG, "array_of_%s is a null pointer", what);
}

static int get_contents(struct call call, bool large, MPI_Datatype datatype,
                        const MPI_Count room[RECIPE_LISTS],
                        const struct results arrays[RECIPE_LISTS], MPI_Count max_datatypes,
                        MPI_Datatype array_of_datatypes[])
{
    static const char *const names[RECIPE_LISTS] = {"integers", "addresses", "large_counts"};
    const struct datatype *type = arg_decodable(&call, datatype, large);
    REQUIRE(&call, type->recipe.combiner != MPI_COMBINER_NAMED, MPI_ERR_TYPE,
            "datatype = %s is predefined, and has no contents", type->name);
    if (!call_ok(&call))
        return call_end(&call);
    for (int list = 0; list < RECIPE_LISTS; list++)
        arg_room(&call, names[list], arrays[list].values, room[list],
                 (int64_t)type->recipe.lists[list].count);
    arg_room(&call, "datatypes", array_of_datatypes, max_datatypes, type->part_count);

    for (int list = 0; list < RECIPE_LISTS && call_ok(&call); list++)
        for (size_t i = 0; i < type->recipe.lists[list].count; i++)
            results_put(arrays[list], (int64_t)i, type->recipe.lists[list].values[i]);
    for (int64_t i = 0; i < type->part_count && call_ok(&call); i++)
        array_of_datatypes[i] = datatype_share(type->parts[i].type);
    return call_end(&call);
}

API(MPI_Type_get_contents)(MPI_Datatype datatype, int max_integers, int max_addresses,
                           int max_datatypes, int array_of_integers[],
                           MPI_Aint array_of_addresses[], MPI_Datatype array_of_datatypes[])
{
    const MPI_Count room[RECIPE_LISTS] = {max_integers, max_addresses};
    const struct results arrays[RECIPE_LISTS] = {RESULTS(array_of_integers),
                                                 RESULTS(array_of_addresses)};
    return get_contents(CALL, false, datatype, room, arrays, max_datatypes, array_of_datatypes);
}

API(MPI_Type_get_contents_c)(MPI_Datatype datatype, MPI_Count max_integers, MPI_Count max_addresses,
                             MPI_Count max_large_counts, MPI_Count max_datatypes,
                             int array_of_integers[], MPI_Aint array_of_addresses[],
                             MPI_Count array_of_large_counts[], MPI_Datatype array_of_datatypes[])
{
    const MPI_Count room[] = {max_integers, max_addresses, max_large_counts};
    const struct results arrays[] = {RESULTS(array_of_integers), RESULTS(array_of_addresses),
                                     RESULTS(array_of_large_counts)};
    return get_contents(CALL, true, datatype, room, arrays, max_datatypes, array_of_datatypes);
}

API(MPI_Type_get_value_index)(MPI_Datatype value_type, MPI_Datatype index_type,
                              MPI_Datatype *pair_type)
{
    struct call call = CALL;
    ARG_TYPE(&call, value_type);
    ARG_TYPE(&call, index_type);
    CALL_REPORT(&call, pair_type, basic_pair_of(value_type, index_type));
    return call_end(&call);
}

API(MPI_Type_match_size)(int typeclass, int size, MPI_Datatype *datatype)
{
    struct call call = CALL;
    arg_running(&call);
    REQUIRE(&call, basic_match_size(typeclass, size) != MPI_DATATYPE_NULL, MPI_ERR_ARG,
            "no type of typeclass = %d has size = %d", typeclass, size);
    CALL_REPORT(&call, datatype, basic_match_size(typeclass, size));
    return call_end(&call);
}

static int fortran_kind(struct call call, int combiner, int precision, int range,
                        MPI_Datatype *newtype)
{
    arg_running(&call);
    ARG_POINTER(&call, newtype);
    if (call_ok(&call))
        call.error = basic_fortran_kind(combiner, precision, range, newtype);
    return call_end(&call);
}

API(MPI_Type_create_f90_integer)(int r, MPI_Datatype *newtype)
{
    return fortran_kind(CALL, MPI_COMBINER_F90_INTEGER, 0, r, newtype);
}

API(MPI_Type_create_f90_real)(int p, int r, MPI_Datatype *newtype)
{
    return fortran_kind(CALL, MPI_COMBINER_F90_REAL, p, r, newtype);
}

API(MPI_Type_create_f90_complex)(int p, int r, MPI_Datatype *newtype)
{
    return fortran_kind(CALL, MPI_COMBINER_F90_COMPLEX, p, r, newtype);
}

API(MPI_Get_address)(const void *location, MPI_Aint *address)
{
    struct call call = CALL;
    CALL_REPORT(&call, address, (MPI_Aint)location);
    return call_end(&call);
}

API_RETURNING(MPI_Aint, MPI_Aint_add)(MPI_Aint base, MPI_Aint disp)
{
    return (MPI_Aint)((uintptr_t)base + (uintptr_t)disp);
}

API_RETURNING(MPI_Aint, MPI_Aint_diff)(MPI_Aint addr1, MPI_Aint addr2)
{
    return (MPI_Aint)((uintptr_t)addr1 - (uintptr_t)addr2);
}
