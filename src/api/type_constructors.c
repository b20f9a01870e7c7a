/* The datatype constructors. */
#include <stdlib.h>

#include "api/argument.h"
#include "base/memory.h"
#include "datatype/array.h"
#include "datatype/recipe.h"

/* A constructor call as it proceeds. */
struct maker {
    struct call call;
    struct recipe recipe;
    bool large; /* the _c form, whose counts and addresses all go into one list */
};

#define MAKER(combiner_, count)                            \
    (&(struct maker){CALL, .recipe.combiner = (combiner_), \
                     .large = sizeof(count) == sizeof(MPI_Count)})

static void record(struct maker *maker, enum recipe_list list, struct numbers numbers,
                   int64_t count)
{
    recipe_add(&maker->recipe, maker->large ? RECIPE_LARGE_COUNTS : list, numbers, count);
}

static void record_one(struct maker *maker, enum recipe_list list, int64_t value)
{
    record(maker, list, NUMBERS(&value), 1);
}

/* For arguments that are ints in the _c form too. */
static void record_ints(struct maker *maker, const int *values, int64_t count)
{
    recipe_add(&maker->recipe, RECIPE_INTEGERS, NUMBERS(values), count);
}

static struct datatype *begin(struct maker *maker, MPI_Datatype oldtype,
                              const MPI_Datatype *newtype)
{
    struct datatype *old = ARG_TYPE(&maker->call, oldtype);
    ARG_POINTER(&maker->call, newtype);
    return old;
}

static int finish_parts(struct maker *maker, struct shape shape, const struct datatype_part *parts,
                        int64_t count, MPI_Datatype *newtype)
{
    struct datatype *type = NULL;
    maker->call.error = datatype_create(shape, parts, count, maker->recipe, &type);
    if (call_ok(&maker->call))
        *newtype = type->handle;
    return call_end(&maker->call);
}

static struct shape shape_in_memory(const struct datatype *type)
{
    return shape_retain(type->shape);
}

static int finish(struct maker *maker, struct datatype *old, MPI_Datatype *newtype)
{
    struct datatype_part part = {old, 0};
    struct shape shape = recipe_shape(&maker->recipe, &part, shape_in_memory);
    part.count = datatype_size(old) ? shape.layout.size / datatype_size(old) : 0;
    return finish_parts(maker, shape, &part, 1, newtype);
}

API(MPI_Type_dup)(MPI_Datatype oldtype, MPI_Datatype *newtype)
{
    struct maker *maker = MAKER(MPI_COMBINER_DUP, int);
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(&maker->call))
        return call_end(&maker->call);
    struct call *call = &maker->call;
    struct datatype *copy = NULL;
    struct datatype_part part = {old, 1};
    call->error = datatype_create(recipe_shape(&maker->recipe, &part, shape_in_memory), &part, 1,
                                  maker->recipe, &copy);
    if (!call_ok(call))
        return call_end(call);
    copy->committed = old->committed;
    copy->basic = old->basic;
    call->error = attributes_copy(&old->attributes, oldtype, &copy->attributes);
    *newtype = call_ok(call) ? copy->handle : MPI_DATATYPE_NULL;
    if (!call_ok(call))
        datatype_unshare(copy);
    return call_end(call);
}

static int contiguous(struct maker *maker, MPI_Count count, MPI_Datatype oldtype,
                      MPI_Datatype *newtype)
{
    ARG_COUNT(&maker->call, count);
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(&maker->call))
        return call_end(&maker->call);
    record_one(maker, RECIPE_INTEGERS, count);
    return finish(maker, old, newtype);
}

#define TYPES MPI_Datatype oldtype, MPI_Datatype *newtype
#define CONTIGUOUS(count_t, displacement_t) count_t count, TYPES

API_AND_LARGE(MPI_Type_contiguous, CONTIGUOUS,
              contiguous(MAKER(MPI_COMBINER_CONTIGUOUS, count), count, oldtype, newtype))

static int vector(struct maker *maker, MPI_Count count, MPI_Count blocklength, MPI_Count stride,
                  TYPES)
{
    ARG_COUNT(&maker->call, count);
    ARG_NOT_NEGATIVE(&maker->call, blocklength);
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(&maker->call))
        return call_end(&maker->call);
    bool in_bytes = maker->recipe.combiner == MPI_COMBINER_HVECTOR;
    record_one(maker, RECIPE_INTEGERS, count);
    record_one(maker, RECIPE_INTEGERS, blocklength);
    record_one(maker, in_bytes ? RECIPE_ADDRESSES : RECIPE_INTEGERS, stride);
    return finish(maker, old, newtype);
}

#define VECTOR(count_t, displacement_t) count_t count, count_t blocklength, count_t stride, TYPES
#define HVECTOR(count_t, displacement_t) count_t count, count_t blocklength, MPI_Aint stride, TYPES

API_AND_LARGE(MPI_Type_vector, VECTOR,
              vector(MAKER(MPI_COMBINER_VECTOR, count), count, blocklength, stride, oldtype,
                     newtype))
API_AND_LARGE(MPI_Type_create_hvector, HVECTOR,
              vector(MAKER(MPI_COMBINER_HVECTOR, count), count, blocklength, stride, oldtype,
                     newtype))

/* The blocks of an indexed type or a struct. */
struct block_list {
    MPI_Count count;
    struct numbers lengths;
    struct numbers displacements;
    bool one_length; /* for all the blocks */
    bool in_bytes;
};

static void arg_block_list(struct call *call, const struct block_list *list)
{
    int64_t lengths = list->one_length ? 1 : list->count;
    arg_not_negative(call, "count", list->count, MPI_ERR_COUNT);
    arg_array(call, "array_of_blocklengths", list->lengths.values, lengths);
    arg_array(call, "array_of_displacements", list->displacements.values, list->count);
    for (int64_t i = 0; i < lengths && call_ok(call); i++)
        REQUIRE(call, numbers_at(list->lengths, i) >= 0, MPI_ERR_ARG,
                "%s = %" PRId64 " is negative",
                list->one_length ? "blocklength" : arg_item_name("array_of_blocklengths", i),
                numbers_at(list->lengths, i));
}

static void record_block_list(struct maker *maker, const struct block_list *list)
{
    record_one(maker, RECIPE_INTEGERS, list->count);
    record(maker, RECIPE_INTEGERS, list->lengths, list->one_length ? 1 : list->count);
    record(maker, list->in_bytes ? RECIPE_ADDRESSES : RECIPE_INTEGERS, list->displacements,
           list->count);
}

static int indexed(struct maker *maker, struct block_list list, TYPES)
{
    arg_block_list(&maker->call, &list);
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(&maker->call))
        return call_end(&maker->call);
    record_block_list(maker, &list);
    return finish(maker, old, newtype);
}

static int structure(struct maker *maker, struct block_list list,
                     const MPI_Datatype array_of_types[], MPI_Datatype *newtype)
{
    struct call *call = &maker->call;
    arg_running(call);
    arg_block_list(call, &list);
    ARG_ARRAY(call, array_of_types, list.count);
    for (int64_t i = 0; i < list.count && call_ok(call); i++)
        if (!type_is_usable(handle_find(array_of_types[i], HANDLE_DATATYPE)))
            arg_type(call, arg_item_name("array_of_types", i), array_of_types[i]);
    ARG_POINTER(call, newtype);
    if (!call_ok(call))
        return call_end(call);

    record_block_list(maker, &list);
    struct datatype_part *parts = memory_alloc(list.count, sizeof *parts);
    for (int64_t i = 0; i < list.count; i++)
        parts[i] =
            (struct datatype_part){handle_object(array_of_types[i]), numbers_at(list.lengths, i)};
    struct shape shape = recipe_shape(&maker->recipe, parts, shape_in_memory);
    int result = finish_parts(maker, shape, parts, list.count, newtype);
    free(parts);
    return result;
}

#define LENGTHS(count_t, at_t) \
    count_t count, const count_t array_of_blocklengths[], const at_t array_of_displacements[]
#define LENGTH(count_t, at_t) \
    count_t count, count_t blocklength, const at_t array_of_displacements[]
#define INDEXED(count_t, displacement_t) LENGTHS(count_t, count_t), TYPES
#define HINDEXED(count_t, displacement_t) LENGTHS(count_t, MPI_Aint), TYPES
#define INDEXED_BLOCK(count_t, displacement_t) LENGTH(count_t, count_t), TYPES
#define HINDEXED_BLOCK(count_t, displacement_t) LENGTH(count_t, MPI_Aint), TYPES
#define STRUCT(count_t, displacement_t) \
    LENGTHS(count_t, MPI_Aint), const MPI_Datatype array_of_types[], MPI_Datatype *newtype
#define VARIED(in_bytes)                                                                         \
    ((struct block_list){count, NUMBERS(array_of_blocklengths), NUMBERS(array_of_displacements), \
                         false, in_bytes})
#define UNIFORM(in_bytes)                                                                     \
    ((struct block_list){count, NUMBERS(&blocklength), NUMBERS(array_of_displacements), true, \
                         in_bytes})

API_AND_LARGE(MPI_Type_indexed, INDEXED,
              indexed(MAKER(MPI_COMBINER_INDEXED, count), VARIED(false), oldtype, newtype))
API_AND_LARGE(MPI_Type_create_hindexed, HINDEXED,
              indexed(MAKER(MPI_COMBINER_HINDEXED, count), VARIED(true), oldtype, newtype))
API_AND_LARGE(MPI_Type_create_indexed_block, INDEXED_BLOCK,
              indexed(MAKER(MPI_COMBINER_INDEXED_BLOCK, count), UNIFORM(false), oldtype, newtype))
API_AND_LARGE(MPI_Type_create_hindexed_block, HINDEXED_BLOCK,
              indexed(MAKER(MPI_COMBINER_HINDEXED_BLOCK, count), UNIFORM(true), oldtype, newtype))
API_AND_LARGE(MPI_Type_create_struct, STRUCT,
              structure(MAKER(MPI_COMBINER_STRUCT, count), VARIED(true), array_of_types, newtype))

static void arg_array_order(struct call *call, int ndims, int order)
{
    REQUIRE(call, ndims > 0 && ndims <= DATATYPE_MAX_DEPTH, MPI_ERR_ARG,
            "ndims = %d, but must be from 1 to %d", ndims, DATATYPE_MAX_DEPTH);
    REQUIRE(call, order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG,
            "order = %d is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN", order);
}

static int subarray(struct maker *maker, int ndims, struct numbers sizes, struct numbers subsizes,
                    struct numbers starts, int order, TYPES)
{
    struct call *call = &maker->call;
    arg_array_order(call, ndims, order);
    arg_array(call, "array_of_sizes", sizes.values, ndims);
    arg_array(call, "array_of_subsizes", subsizes.values, ndims);
    arg_array(call, "array_of_starts", starts.values, ndims);
    for (int i = 0; i < ndims && call_ok(call); i++) {
        int64_t size = numbers_at(sizes, i);
        int64_t subsize = numbers_at(subsizes, i);
        int64_t start = numbers_at(starts, i);
        REQUIRE(call, subsize >= 0 && subsize <= size && start >= 0 && start <= size - subsize,
                MPI_ERR_ARG,
                "array_of_starts[%d] = %" PRId64 " and array_of_subsizes[%d] = %" PRId64
                " do not fit array_of_sizes[%d] = %" PRId64,
                i, start, i, subsize, i, size);
    }
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(call))
        return call_end(call);

    record_ints(maker, &ndims, 1);
    record(maker, RECIPE_INTEGERS, sizes, ndims);
    record(maker, RECIPE_INTEGERS, subsizes, ndims);
    record(maker, RECIPE_INTEGERS, starts, ndims);
    record_ints(maker, &order, 1);
    return finish(maker, old, newtype);
}

#define SUBARRAY(count_t, displacement_t)                                         \
    int ndims, const count_t array_of_sizes[], const count_t array_of_subsizes[], \
        const count_t array_of_starts[], int order, TYPES

API_AND_LARGE(MPI_Type_create_subarray, SUBARRAY,
              subarray(MAKER(MPI_COMBINER_SUBARRAY, *array_of_sizes), ndims,
                       NUMBERS(array_of_sizes), NUMBERS(array_of_subsizes),
                       NUMBERS(array_of_starts), order, oldtype, newtype))

static void arg_deal(struct call *call, int i, int64_t gsize, int distrib, int darg, int psize)
{
    REQUIRE(call, gsize > 0 && psize > 0, MPI_ERR_ARG,
            "array_of_gsizes[%d] = %" PRId64 " and array_of_psizes[%d] = %d must be positive", i,
            gsize, i, psize);
    REQUIRE(call, distrib >= MPI_DISTRIBUTE_NONE && distrib <= MPI_DISTRIBUTE_CYCLIC, MPI_ERR_ARG,
            "array_of_distribs[%d] = %d is none of the MPI_DISTRIBUTE_ constants", i, distrib);
    if (!call_ok(call) || distrib == MPI_DISTRIBUTE_NONE || darg == MPI_DISTRIBUTE_DFLT_DARG)
        return;
    int64_t least = array_least_block(gsize, distrib, psize);
    REQUIRE(call, darg >= least, MPI_ERR_ARG,
            "array_of_dargs[%d] = %d, but must be at least %" PRId64, i, darg, least);
}

static int darray(struct maker *maker, int size, int rank, int ndims, struct numbers gsizes,
                  const int array_of_distribs[], const int array_of_dargs[],
                  const int array_of_psizes[], int order, TYPES)
{
    struct call *call = &maker->call;
    REQUIRE(call, rank >= 0 && rank < size, MPI_ERR_RANK, "rank = %d, but size = %d", rank, size);
    arg_array_order(call, ndims, order);
    arg_array(call, "array_of_gsizes", gsizes.values, ndims);
    ARG_ARRAY(call, array_of_distribs, ndims);
    ARG_ARRAY(call, array_of_dargs, ndims);
    ARG_ARRAY(call, array_of_psizes, ndims);
    int64_t processes = 1;
    for (int i = 0; i < ndims && call_ok(call); i++) {
        arg_deal(call, i, numbers_at(gsizes, i), array_of_distribs[i], array_of_dargs[i],
                 array_of_psizes[i]);
        processes = MIN(processes, INT_MAX + 1L) * array_of_psizes[i];
    }
    REQUIRE(call, processes == size, MPI_ERR_ARG,
            "array_of_psizes make %" PRId64 " processes, but size = %d", processes, size);
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(call))
        return call_end(call);

    record_ints(maker, (int[]){size, rank, ndims}, 3);
    record(maker, RECIPE_INTEGERS, gsizes, ndims);
    record_ints(maker, array_of_distribs, ndims);
    record_ints(maker, array_of_dargs, ndims);
    record_ints(maker, array_of_psizes, ndims);
    record_ints(maker, &order, 1);
    return finish(maker, old, newtype);
}

#define DARRAY(count_t, displacement_t)                                                            \
    int size, int rank, int ndims, const count_t array_of_gsizes[], const int array_of_distribs[], \
        const int array_of_dargs[], const int array_of_psizes[], int order, TYPES

API_AND_LARGE(MPI_Type_create_darray, DARRAY,
              darray(MAKER(MPI_COMBINER_DARRAY, *array_of_gsizes), size, rank, ndims,
                     NUMBERS(array_of_gsizes), array_of_distribs, array_of_dargs, array_of_psizes,
                     order, oldtype, newtype))

static int resized(struct maker *maker, MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent,
                   MPI_Datatype *newtype)
{
    struct datatype *old = begin(maker, oldtype, newtype);
    if (!call_ok(&maker->call))
        return call_end(&maker->call);
    record_one(maker, RECIPE_ADDRESSES, lb);
    record_one(maker, RECIPE_ADDRESSES, extent);
    return finish(maker, old, newtype);
}

API(MPI_Type_create_resized)(MPI_Datatype oldtype, MPI_Aint lb, MPI_Aint extent,
                             MPI_Datatype *newtype)
{
    return resized(MAKER(MPI_COMBINER_RESIZED, int), oldtype, lb, extent, newtype);
}

API(MPI_Type_create_resized_c)(MPI_Datatype oldtype, MPI_Count lb, MPI_Count extent,
                               MPI_Datatype *newtype)
{
    return resized(MAKER(MPI_COMBINER_RESIZED, MPI_Count), oldtype, lb, extent, newtype);
}
