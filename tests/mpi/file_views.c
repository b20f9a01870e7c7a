/* Each byte goes where the view says, by every way of reading and writing, and no other changes. */
#include "file_test.h"

enum way {
    ALONE,
    ALONE_LATER,
    ALL,
    ALL_LATER,
    ALL_SPLIT,
    WAYS
};

/* Calls MPI_File_read_at or MPI_File_write_at in one of those ways. */
#define TRANSFER(verb, way, file, offset, data, count, type, status)              \
    do {                                                                          \
        MPI_Request request;                                                      \
        if ((way) == ALONE)                                                       \
            MPI_File_##verb##_at(file, offset, data, count, type, status);        \
        else if ((way) == ALONE_LATER)                                            \
            MPI_File_i##verb##_at_c(file, offset, data, count, type, &request);   \
        else if ((way) == ALL)                                                    \
            MPI_File_##verb##_at_all_c(file, offset, data, count, type, status);  \
        else if ((way) == ALL_LATER)                                              \
            MPI_File_i##verb##_at_all(file, offset, data, count, type, &request); \
        else                                                                      \
            MPI_File_##verb##_at_all_begin(file, offset, data, count, type);      \
        if ((way) == ALL_SPLIT)                                                   \
            MPI_File_##verb##_at_all_end(file, data, status);                     \
        else if ((way) == ALONE_LATER || (way) == ALL_LATER)                      \
            MPI_Wait(&request, status);                                           \
    } while (0)

#define TILE 840
#define TILES 5
#define ITEMS (TILE * TILES)

/* Each makes the part of a tile of `item` that belongs to `owner`. */
typedef MPI_Datatype share_fn(MPI_Datatype item, int owner);

static MPI_Datatype tiled(MPI_Datatype type, MPI_Datatype item)
{
    MPI_Datatype whole;
    MPI_Type_create_resized(type, 0, TILE * INT_BYTES, &whole);
    if (type != item)
        MPI_Type_free(&type);
    return whole;
}

static MPI_Datatype block_cyclic(MPI_Datatype item, int owner)
{
    MPI_Datatype type;
    MPI_Type_create_darray(
        size, owner, 2, (int[]){12, 70}, (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
        (int[]){MPI_DISTRIBUTE_DFLT_DARG, 3}, (int[]){1, size}, MPI_ORDER_C, item, &type);
    return type;
}

static MPI_Datatype columns_with_gaps(MPI_Datatype item, int owner)
{
    MPI_Datatype type;
    MPI_Type_create_subarray_c(3, (MPI_Count[]){3 * size, 5, TILE / 15 / size},
                               (MPI_Count[]){2, 4, TILE / 15 / size},
                               (MPI_Count[]){3 * owner, 1, 0}, MPI_ORDER_FORTRAN, item, &type);
    return tiled(type, item);
}

/* Some items belong to nobody, and so does all of the share of rank 2. */
static MPI_Datatype scattered(MPI_Datatype item, int owner)
{
    int places[TILE];
    int count = 0;
    for (int i = 0; i < TILE && owner != 2; i++)
        if (i * i / 7 % (size + 1) == owner)
            places[count++] = i;
    MPI_Datatype type;
    MPI_Type_create_indexed_block(count, 1, places, item, &type);
    return tiled(type, item);
}

/* Which items of the file those are, by way of MPI_Pack. */
static int *places_of(share_fn *share, int owner, int *count)
{
    int *all = new_ints(ITEMS);
    int *places = new_ints(ITEMS);
    for (int i = 0; i < ITEMS; i++)
        all[i] = i;
    MPI_Datatype type = share(MPI_INT, owner);
    MPI_Type_commit(&type);
    *count = 0;
    MPI_Pack(all, TILES, type, places, ITEMS * INT_BYTES, count, WORLD);
    *count /= INT_BYTES;
    MPI_Type_free(&type);
    return places;
}

/* Every rank has written -1 - place to all of its places but the first, over the pattern. */
static void expect_file(share_fn *share, bool big_endian)
{
    int *wanted = new_pattern(ITEMS, 1);
    for (int owner = 0; owner < size; owner++) {
        int count;
        const int *places = places_of(share, owner, &count);
        for (int i = 1; i < count; i++)
            wanted[places[i]] =
                big_endian ? (int)__builtin_bswap32(-1 - places[i]) : -1 - places[i];
    }
    const int *found = contents(ITEMS * INT_BYTES);
    for (int i = 0; i < ITEMS; i++)
        EXPECT_EQ(found[i], wanted[i]);
}

static void lay_background(MPI_File file)
{
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "internal", MPI_INFO_NULL);
    MPI_File_write_all(file, new_pattern(ITEMS, 1), rank ? 0 : ITEMS, MPI_INT, MPI_STATUS_IGNORE);
}

/* The buffer is strided too. The read asks for more than the file has. */
static void native_round_trip(MPI_File file, share_fn *share, enum way way)
{
    int count;
    const int *places = places_of(share, rank, &count);
    int skipped = count > 0;
    int *data = new_ints(2 * count);
    for (int i = 0; i < count; i++)
        data[2 * i] = -1 - places[i];
    lay_background(file);
    set_view(file, 0, MPI_INT, share(MPI_INT, rank), "native");
    MPI_Status status;
    TRANSFER(write, way, file, skipped, data + 2 * skipped, count - skipped, spaced_int, &status);
    EXPECT_EQ(count_of(&status, MPI_INT), count - skipped);
    expect_file(share, false);

    int *back = new_ints(count + 100);
    TRANSFER(read, way, file, skipped, back, count + 100, MPI_INT, &status);
    EXPECT_EQ(count_of(&status, MPI_INT), count - skipped);
    for (int i = 0; i < count + 100; i++)
        EXPECT_EQ(back[i], i < count - skipped ? -1 - places[i + skipped] : -1);
}

/* A long has four bytes in the file, so the view's displacements must shrink to match. */
static void external_round_trip(MPI_File file, share_fn *share, enum way way)
{
    int count;
    const int *places = places_of(share, rank, &count);
    int skipped = count > 0;
    long *data = calloc(ITEMS, sizeof *data);
    for (int i = skipped; i < count; i++)
        data[i - skipped] = -1 - places[i];
    lay_background(file);
    set_view(file, 0, MPI_LONG, share(MPI_LONG, rank), "external32");
    MPI_Status status;
    TRANSFER(write, way, file, skipped, data, count - skipped, MPI_LONG, &status);
    expect_file(share, true);

    memset(data, 0, ITEMS * sizeof *data);
    TRANSFER(read, way, file, skipped, data, ITEMS, MPI_LONG, &status);
    EXPECT_EQ(count_of(&status, MPI_LONG), count - skipped);
    for (int i = skipped; i < count; i++)
        EXPECT_EQ(data[i - skipped], -1 - places[i]);
    free(data);
}

static void test_shares(const char *window, const char *aggregators)
{
    share_fn *shares[] = {block_cyclic, columns_with_gaps, scattered};
    MPI_File file = open_file(SCRATCH);
    set_hint(file, "cb_buffer_size", window);
    set_hint(file, "cb_nodes", aggregators);
    for (int i = 0; i < COUNT_OF(shares); i++) {
        for (enum way way = 0; way < WAYS; way++) {
            native_round_trip(file, shares[i], way);
            external_round_trip(file, shares[i], way);
            release_arrays();
        }
    }
    MPI_File_close(&file);
}

/* Over several windows of the default size, into a file that grows, with all ranks at once. */
static void test_large_interleaved(enum way way)
{
    int count = 700000 / size;
    MPI_File file = open_file(SCRATCH);
    set_cyclic_view(file, size);
    int *data = new_pattern(count, rank);
    MPI_Status status;
    TRANSFER(write, way, file, 0, data, count, MPI_INT, &status);
    const int *found = contents(INT_BYTES * count * size);
    for (int i = 0; i < count * size; i++)
        EXPECT_EQ(found[i], pattern(i % size, i / size));
    data = new_ints(2 * count);
    TRANSFER(read, way, file, 0, data, count, spaced_int, &status);
    EXPECT_PATTERN(data, count, 2, rank);
    MPI_File_close(&file);
    release_arrays();
}

/* Rounds that hold nothing are skipped, or these would take minutes. */
static void test_sparse(void)
{
    MPI_File file = open_file(SCRATCH);
    set_hint(file, "cb_buffer_size", "16");
    set_cyclic_view(file, 1 << 28);
    int *back = new_ints(6);
    MPI_File_write_at_all(file, 0, new_pattern(6, rank), 6, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_read_at_all(file, 0, back, 6, MPI_INT, MPI_STATUS_IGNORE);
    EXPECT_PATTERN(back, 6, 1, rank);
    MPI_File_close(&file);
}

/* The file has what MPI_Pack_external makes, though windows split its elements. */
static void test_external_records(void)
{
    struct record {
        long double real;
        long whole;
        short small;
    };
    enum {
        RECORDS = 60000,
        PACKED = 16 + 4 + 2
    };
    struct record *records = calloc(RECORDS, sizeof *records);
    for (int i = 0; i < RECORDS; i++)
        records[i] = (struct record){i / 3.0L, -i, (short)(i % 999)};
    MPI_Datatype type;
    MPI_Type_create_struct(3, (int[]){1, 1, 1},
                           (MPI_Aint[]){0, sizeof(long double), sizeof(long double) + sizeof(long)},
                           (MPI_Datatype[]){MPI_LONG_DOUBLE, MPI_LONG, MPI_SHORT}, &type);
    MPI_Type_commit(&type);
    MPI_File file = open_file(SCRATCH);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "external32", MPI_INFO_NULL);
    MPI_Aint extent;
    MPI_File_get_type_extent(file, MPI_LONG_INT, &extent);
    EXPECT_EQ(extent, 8);
    MPI_File_write_all(file, records, rank ? 0 : RECORDS, type, MPI_STATUS_IGNORE);
    MPI_Aint bytes = 0;
    int *packed = new_ints(RECORDS * PACKED / 4);
    MPI_Pack_external("external32", records, RECORDS, type, packed, RECORDS * PACKED, &bytes);
    EXPECT_EQ(memcmp(contents(bytes), packed, bytes), 0);

    memset(records, 0, RECORDS * sizeof *records);
    MPI_File_read_at(file, 0, records, RECORDS, type, MPI_STATUS_IGNORE);
    for (int i = 0; i < RECORDS; i++)
        EXPECT(records[i].real == i / 3.0L && records[i].whole == -i &&
               records[i].small == i % 999);
    MPI_File_close(&file);
    MPI_Type_free(&type);
    free(records);
}

static void test_overlapping_view_for_reading(void)
{
    MPI_File file = open_file(CREATE);
    lay_background(file);
    MPI_File_close(&file);
    file = open_file(MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE);
    MPI_Datatype type;
    MPI_Type_vector(100, 3, 2, MPI_INT, &type);
    set_view(file, 0, MPI_INT, type, "native");
    int *back = new_ints(300);
    MPI_File_read_all(file, back, 300, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; i < 300; i++)
        EXPECT_EQ(back[i], pattern(1, i / 3 * 2 + i % 3));
    MPI_File_close(&file);
}

void run_tests(void)
{
    make_folder();
    test_shares("1048576", "1");
    test_shares("2999", "3");
    test_large_interleaved(ALONE);
    test_large_interleaved(ALL);
    test_sparse();
    test_external_records();
    test_overlapping_view_for_reading();
    remove_folder();
}
