/* Each constructor selects the right items and has the right bounds. */
#include <limits.h>
#include <stddef.h>

#include "test.h"

#define INT_SIZE ((MPI_Aint)sizeof(int))
#define ITEMS(...) (int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__}))

/* The type takes these items of an array of ints. Bounds are in ints too. Frees it. */
static void expect_type(MPI_Datatype type, int lb, int extent, const int *items, int count)
{
    MPI_Aint got_lb, got_extent;
    MPI_Type_commit(&type);
    MPI_Type_get_extent(type, &got_lb, &got_extent);
    EXPECT_EQ(got_lb, lb * INT_SIZE);
    EXPECT_EQ(got_extent, extent * INT_SIZE);

    int array[200], *packed = new_ints(2 * count), position = 0;
    for (int i = 0; i < COUNT_OF(array); i++)
        array[i] = i - 50;
    MPI_Pack(array + 50, 2, type, packed, 2 * count * (int)INT_SIZE, &position, WORLD);
    EXPECT_EQ(position, 2 * count * INT_SIZE);
    for (int i = 0; i < 2 * count; i++)
        EXPECT_EQ(packed[i], items[i % count] + i / count * extent);
    MPI_Type_free(&type);
}

static void strided_and_indexed(void)
{
    MPI_Datatype type;
    MPI_Type_contiguous(3, spaced_int, &type);
    expect_type(type, 0, 6, ITEMS(0, 2, 4));
    MPI_Type_vector(2, 2, 5, MPI_INT, &type);
    expect_type(type, 0, 7, ITEMS(0, 1, 5, 6));
    MPI_Type_hvector(3, 1, -2 * INT_SIZE, MPI_INT, &type);
    expect_type(type, -4, 5, ITEMS(0, -2, -4));
    MPI_Type_indexed(3, (int[]){2, 0, 1}, (int[]){4, 40, 1}, MPI_INT, &type);
    expect_type(type, 1, 5, ITEMS(4, 5, 1));
    MPI_Type_hindexed(2, (int[]){0, 2}, (MPI_Aint[]){INTPTR_MAX, INT_SIZE}, spaced_int, &type);
    expect_type(type, 1, 4, ITEMS(1, 3));
    MPI_Type_create_indexed_block(3, 1, (int[]){6, 3, 0}, MPI_INT, &type);
    expect_type(type, 0, 7, ITEMS(6, 3, 0));
    MPI_Type_create_hindexed_block_c(2, 2, (MPI_Count[]){0, 3 * INT_SIZE}, MPI_INT, &type);
    expect_type(type, 0, 5, ITEMS(0, 1, 3, 4));
    MPI_Type_struct(3, (int[]){1, 2, 1}, (MPI_Aint[]){-INT_SIZE, 0, 5 * INT_SIZE},
                    (MPI_Datatype[]){MPI_LB, MPI_INT, MPI_UB}, &type);
    expect_type(type, -1, 6, ITEMS(0, 1));
    MPI_Type_create_resized(MPI_INT, 0, -INT_SIZE, &type);
    expect_type(type, 0, -1, ITEMS(0));
}

static void arrays(void)
{
    MPI_Datatype type;
    int sizes[] = {3, 5}, subsizes[] = {2, 2}, starts[] = {1, 2};
    MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_INT, &type);
    expect_type(type, 0, 15, ITEMS(7, 8, 12, 13));
    MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_FORTRAN, MPI_INT, &type);
    expect_type(type, 0, 15, ITEMS(7, 8, 10, 11));

    int kinds[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC},
        blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    MPI_Type_create_darray(4, 2, 2, sizes, kinds, blocks, (int[]){2, 2}, MPI_ORDER_C, MPI_INT,
                           &type);
    expect_type(type, 0, 15, ITEMS(10, 11, 14));
    MPI_Type_create_darray(4, 1, 2, sizes, kinds, blocks, (int[]){2, 2}, MPI_ORDER_FORTRAN, MPI_INT,
                           &type);
    expect_type(type, 0, 15, ITEMS(6, 7, 9, 10));
}

static void structs_are_padded_and_counted(void)
{
    struct record {
        double x;
        char tag[3];
    } out[2] = {{1.5, "ab"}, {2.5, "cd"}}, in[3];
    MPI_Datatype type;
    MPI_Aint extent;
    MPI_Status status;
    int count;
    MPI_Type_create_struct(2, (int[]){1, 3}, (MPI_Aint[]){0, offsetof(struct record, tag)},
                           (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR}, &type);
    MPI_Type_commit(&type);
    MPI_Type_extent(type, &extent);
    EXPECT_EQ(extent, sizeof(struct record));
    MPI_Sendrecv(out, 2, type, right, 0, in, 3, type, left, 0, WORLD, &status);
    EXPECT(in[1].x == 2.5 && strcmp(in[1].tag, "cd") == 0);
    MPI_Get_elements(&status, type, &count);
    EXPECT_EQ(count, 8);
    MPI_Status_set_elements(&status, type, 6);
    MPI_Get_count(&status, MPI_BYTE, &count);
    EXPECT_EQ(count, 11 + 9);
    MPI_Get_count(&status, type, &count);
    EXPECT_EQ(count, MPI_UNDEFINED);
    MPI_Type_free(&type);
}

static void addresses_work_from_bottom(void)
{
    static int global;
    int local = rank;
    MPI_Aint places[2];
    MPI_Datatype type;
    global = 10 * rank;
    MPI_Address(&local, &places[0]);
    MPI_Get_address(&global, &places[1]);
    MPI_Type_create_hindexed_block(2, 1, places, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Bcast(MPI_BOTTOM, 1, type, size - 1, WORLD);
    EXPECT(local == size - 1 && global == 10 * local);
    MPI_Type_free(&type);
}

static void contents_come_back(void)
{
    MPI_Datatype inner, outer, got;
    int ints, addresses, types, combiner, values[3];
    MPI_Aint stride;
    MPI_Type_vector(2, 3, 4, MPI_INT, &inner);
    MPI_Type_create_hvector(5, 6, 700, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_get_envelope(outer, &ints, &addresses, &types, &combiner);
    EXPECT(ints == 2 && addresses == 1 && types == 1 && combiner == MPI_COMBINER_HVECTOR);
    MPI_Type_get_contents(outer, 2, 1, 1, values, &stride, &inner);
    EXPECT(values[0] == 5 && values[1] == 6 && stride == 700);
    MPI_Type_free(&outer);
    MPI_Type_get_contents(inner, 3, 0, 1, values, NULL, &got);
    EXPECT(values[2] == 4 && got == MPI_INT);
    MPI_Type_free(&inner);
}

/* Describing it takes no memory to speak of. */
static void sizes_pass_32_bits(void)
{
    MPI_Datatype row, huge;
    MPI_Count bytes;
    int narrow;
    MPI_Type_vector(INT_MAX, 1, 2, MPI_DOUBLE, &row);
    MPI_Type_vector(1000, 1, 3, row, &huge);
    MPI_Type_size_c(huge, &bytes);
    MPI_Type_size(huge, &narrow);
    EXPECT(bytes == 8000L * INT_MAX && narrow == MPI_UNDEFINED);
    MPI_Type_free(&row);
    MPI_Type_free(&huge);
}

static void external32_is_big_endian(void)
{
    unsigned char packed[32];
    long number = -2;
    long double one = 1;
    MPI_Aint position = 0;
    MPI_Pack_external("external32", &number, 1, MPI_LONG, packed, sizeof packed, &position);
    MPI_Pack_external("external32", &one, 1, MPI_LONG_DOUBLE, packed, sizeof packed, &position);
    EXPECT(position == 20 && memcmp(packed, "\xff\xff\xff\xfe\x3f\xff\0\0", 8) == 0);
    number = position = 0;
    one = 0;
    MPI_Unpack_external("external32", packed, sizeof packed, &position, &number, 1, MPI_LONG);
    MPI_Unpack_external("external32", packed, sizeof packed, &position, &one, 1, MPI_LONG_DOUBLE);
    EXPECT(number == -2 && one == 1);
}

static void half_precision_is_found_only_by_size(void)
{
    MPI_Datatype type;
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 2, &type);
    EXPECT(type == MPI_REAL2);
    MPI_Type_match_size(MPI_TYPECLASS_COMPLEX, 4, &type);
    EXPECT(type == MPI_COMPLEX4);
    int bytes;
    MPI_Type_create_f90_real(1, 1, &type);
    MPI_Type_size(type, &bytes);
    EXPECT_EQ(bytes, 4);
}

void run_tests(void)
{
    half_precision_is_found_only_by_size();
    strided_and_indexed();
    arrays();
    structs_are_padded_and_counted();
    addresses_work_from_bottom();
    contents_come_back();
    sizes_pass_32_bits();
    external32_is_big_endian();
}
