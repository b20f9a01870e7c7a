/* MPI_Pack and its relatives, in the native representation and in external32. */
#include "api/argument.h"
#include "datatype/external32.h"

/* The native calls name a communicator, and the external ones a representation. */
struct representation {
    bool external;
    MPI_Comm comm;
    const char *datarep;
};

#define NATIVE ((struct representation){false, comm, NULL})
#define EXTERNAL ((struct representation){true, MPI_COMM_NULL, datarep})

static void arg_representation(struct call *call, struct representation how)
{
    if (!how.external) {
        arg_comm(call, "comm", how.comm);
        return;
    }
    arg_array(call, "datarep", how.datarep, 1);
    REQUIRE(call, strcmp(how.datarep, "external32") == 0, MPI_ERR_UNSUPPORTED_DATAREP,
            "datarep = \"%.64s\", but only \"external32\" exists", how.datarep);
}

static int64_t packed_size(struct representation how, const struct datatype *type, int64_t count)
{
    return count * (how.external ? external32_size(type) : datatype_size(type));
}

/* Returns the packed form of `data` in `area`, or no bytes, and moves `position` past it. */
static struct buffer claim(struct call *call, struct representation how, const struct buffer *data,
                           const char *area_name, const void *area, const char *size_name,
                           int64_t area_size, struct results position)
{
    arg_not_negative(call, size_name, area_size, MPI_ERR_ARG);
    arg_array(call, "position", position.values, 1);
    if (!call_ok(call))
        return buffer_of_bytes(NULL, 0);
    int64_t at = numbers_at((struct numbers){position.values, position.wide}, 0);
    int64_t size = packed_size(how, data->type, data->count);
    arg_not_negative(call, "*position", at, MPI_ERR_ARG);
    REQUIRE(call, area || size == 0, MPI_ERR_BUFFER, "%s is a null pointer", area_name);
    REQUIRE(call, size <= area_size - at, MPI_ERR_TRUNCATE,
            "%" PRId64 " bytes from *position = %" PRId64 " on go past %s = %" PRId64, size, at,
            size_name, area_size);
    if (!call_ok(call) || size == 0)
        return buffer_of_bytes(NULL, 0);
    results_put(position, 0, at + size);
    struct buffer packed = buffer_of_bytes((const char *)area + at, size);
    buffer_locate(&packed);
    return packed;
}

static int pack(struct call call, struct representation how, const void *inbuf, MPI_Count incount,
                MPI_Datatype datatype, void *outbuf, MPI_Count outsize, struct results position)
{
    arg_representation(&call, how);
    struct buffer data = ARG_BUFFER(&call, inbuf, incount, datatype);
    struct buffer packed = claim(&call, how, &data, "outbuf", outbuf, "outsize", outsize, position);
    if (packed.count && how.external)
        external32_pack(&data, &packed);
    else if (packed.count)
        buffer_copy(&packed, &data);
    return call_end(&call);
}

static int unpack(struct call call, struct representation how, const void *inbuf, MPI_Count insize,
                  struct results position, void *outbuf, MPI_Count outcount, MPI_Datatype datatype)
{
    arg_representation(&call, how);
    struct buffer data = ARG_BUFFER(&call, outbuf, outcount, datatype);
    struct buffer packed = claim(&call, how, &data, "inbuf", inbuf, "insize", insize, position);
    if (packed.count && how.external)
        external32_unpack(&data, &packed);
    else if (packed.count)
        buffer_copy(&data, &packed);
    return call_end(&call);
}

static int measure(struct call call, struct representation how, MPI_Count incount,
                   MPI_Datatype datatype, struct results size)
{
    arg_representation(&call, how);
    ARG_COUNT(&call, incount);
    const struct datatype *type = ARG_TYPE(&call, datatype);
    REQUIRE(&call, incount <= type->max_count, MPI_ERR_COUNT,
            "incount = %" PRId64 " is more than any memory holds", incount);
    arg_array(&call, "size", size.values, 1);
    if (call_ok(&call))
        results_put(size, 0, packed_size(how, type, incount));
    return call_end(&call);
}

#define PACK_DATA(count_t, bytes_t)                                                           \
    const void *inbuf, count_t incount, MPI_Datatype datatype, void *outbuf, bytes_t outsize, \
        bytes_t *position
#define UNPACK_DATA(count_t, bytes_t)                                                     \
    const void *inbuf, bytes_t insize, bytes_t *position, void *outbuf, count_t outcount, \
        MPI_Datatype datatype
#define PACK(count_t, displacement_t) PACK_DATA(count_t, count_t), MPI_Comm comm
#define UNPACK(count_t, displacement_t) UNPACK_DATA(count_t, count_t), MPI_Comm comm
#define PACK_SIZE(count_t, displacement_t) \
    count_t incount, MPI_Datatype datatype, MPI_Comm comm, count_t *size
#define PACK_EXTERNAL(count_t, displacement_t) const char *datarep, PACK_DATA(count_t, MPI_Aint)
#define UNPACK_EXTERNAL(count_t, displacement_t) const char *datarep, UNPACK_DATA(count_t, MPI_Aint)
#define EXTERNAL_SIZE(count_t, displacement_t) \
    const char *datarep, count_t incount, MPI_Datatype datatype, MPI_Aint *size

API_AND_LARGE(MPI_Pack, PACK,
              pack(CALL, NATIVE, inbuf, incount, datatype, outbuf, outsize, RESULTS(position)))
API_AND_LARGE(MPI_Unpack, UNPACK,
              unpack(CALL, NATIVE, inbuf, insize, RESULTS(position), outbuf, outcount, datatype))
API_AND_LARGE(MPI_Pack_size, PACK_SIZE, measure(CALL, NATIVE, incount, datatype, RESULTS(size)))
API_AND_LARGE(MPI_Pack_external, PACK_EXTERNAL,
              pack(CALL, EXTERNAL, inbuf, incount, datatype, outbuf, outsize, RESULTS(position)))
API_AND_LARGE(MPI_Unpack_external, UNPACK_EXTERNAL,
              unpack(CALL, EXTERNAL, inbuf, insize, RESULTS(position), outbuf, outcount, datatype))
API_AND_LARGE(MPI_Pack_external_size, EXTERNAL_SIZE,
              measure(CALL, EXTERNAL, incount, datatype, RESULTS(size)))
