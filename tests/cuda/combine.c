/* The GPU's operators give the bits that the host's do. */
#include <math.h>

#include "base/error.h"
#include "base/handle.h"
#include "datatype/device_combine.h"

#include "gpu_test.h"

#define ITEMS 300            /* more than a block of threads */
#define INTS (2 * ITEMS + 2) /* room for the widest type, and some that must not change */

static cuda_stream stream;

static int combine(MPI_Op op, MPI_Datatype type, void *out, void *a, void *b, int bytes)
{
    return device_combine(handle_object(op), handle_object(type), out, a, b, bytes, stream);
}

/* A third are zero, for the logical operators, and some have only their top bit set. */
static void fill_integer(unsigned char *item, int width, unsigned *state)
{
    int kind = rand_r(state) % 6;
    for (int i = 0; i < width; i++)
        item[i] = kind < 3 ? 0 : rand_r(state);
    if (kind == 2)
        item[width - 1] = 0x80;
}

/* Which NaN a sum or a product gives is not defined, so only orderings get them. */
static double some_real(MPI_Op op, unsigned *state)
{
    const double special[] = {0.0, -0.0, 1e-42, -1e-320, 3e38, NAN, -INFINITY};
    int specials = op == MPI_MIN || op == MPI_MAX ? 7 : 5;
    int choice = rand_r(state) % 16;
    return choice < specials ? special[choice] : (rand_r(state) % 20001 - 10000) / 7.0;
}

static int *new_operand(MPI_Op op, MPI_Datatype type, int width)
{
    static unsigned state = 1;
    void *items = new_ints(INTS);
    for (int i = 0; i < ITEMS; i++) {
        unsigned char *item = (unsigned char *)items + i * width;
        if (type == MPI_FLOAT)
            memcpy(item, &(float){(float)some_real(op, &state)}, width);
        else if (type == MPI_DOUBLE)
            memcpy(item, &(double){some_real(op, &state)}, width);
        else
            fill_integer(item, width, &state);
    }
    return items;
}

/* The result goes by turns to the left input, to the right one, and to a third buffer. */
static void check(MPI_Op op, MPI_Datatype type)
{
    static int turn;
    int out = turn++ % 3;
    int width;
    MPI_Type_size(type, &width);
    int *host[3], *device[3];
    for (int i = 0; i < 3; i++) {
        host[i] = new_operand(op, type, width);
        device[i] = gpu_ints(GPU_DEVICE, host[i], INTS);
    }
    const char *inputs[] = {(char *)host[0], (char *)host[1]};
    op_combine(handle_object(op), handle_object(type), host[out], inputs, 2, ITEMS * width);
    EXPECT_EQ(combine(op, type, device[out], device[0], device[1], ITEMS * width), MPI_SUCCESS);
    gpu_synchronize(stream);
    for (int i = 0; i < 3; i++) {
        EXPECT(!memcmp(gpu_read_ints(device[i], INTS), host[i], INTS * sizeof(int)));
        gpu_free(device[i]);
    }
    release_arrays();
}

static void test_operators(void)
{
    const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MIN,  MPI_MAX, MPI_BAND,
                          MPI_BOR, MPI_BXOR, MPI_LAND, MPI_LOR, MPI_LXOR};
    const MPI_Datatype integers[] = {MPI_INT8_T,  MPI_SHORT,    MPI_INT,      MPI_LONG,
                                     MPI_UINT8_T, MPI_UINT16_T, MPI_UNSIGNED, MPI_UINT64_T};
    for (int op = rank; op < COUNT_OF(ops); op += size)
        for (int type = 0; type < COUNT_OF(integers); type++)
            check(ops[op], integers[type]);
    for (int op = 0; op < 4; op++) {
        check(ops[op], MPI_FLOAT);
        check(ops[op], MPI_DOUBLE);
    }
    check(MPI_BXOR, MPI_BYTE);
    check(MPI_LOR, MPI_C_BOOL);
}

static void test_first_use_in_a_capture(void)
{
    int *total = gpu_ints(GPU_DEVICE, (int[]){1, 2}, 2);
    int *term = gpu_ints(GPU_MANAGED, (int[]){10, -20}, 2);
    gpu_begin_capture(stream);
    EXPECT_EQ(combine(MPI_SUM, MPI_INT, total, total, term, 2 * sizeof(int)), MPI_SUCCESS);
    cuda_executable executable = gpu_instantiate(gpu_end_capture(stream));
    for (int i = 0; i < 3; i++)
        gpu_launch(executable, stream);
    gpu_synchronize(stream);
    EXPECT_EQ(gpu_read_ints(total, 2)[0], 31);
    EXPECT_EQ(gpu_read_ints(total, 2)[1], -58);
    gpu_destroy(executable);
    gpu_free(total);
    gpu_free(term);
}

static void users_function(void *, void *, int *, MPI_Datatype *)
{
}

static void test_refusals(void)
{
    char *data = gpu_alloc(GPU_DEVICE, 64);
    MPI_Op users;
    MPI_Op_create(users_function, true, &users);
    EXPECT_EQ(combine(users, MPI_INT, data, data, data, 32), MPI_ERR_OP);
    EXPECT_EQ(combine(MPI_REPLACE, MPI_INT, data, data, data, 32), MPI_ERR_OP);
    EXPECT_EQ(combine(MPI_MAXLOC, MPI_2INT, data, data, data, 32), MPI_ERR_OP);
    EXPECT_EQ(combine(MPI_BAND, MPI_FLOAT, data, data, data, 32), MPI_ERR_OP);
    EXPECT_EQ(combine(MPI_SUM, spaced_int, data, data, data, 32), MPI_ERR_OP);
    EXPECT_EQ(combine(MPI_SUM, MPI_LONG_DOUBLE, data, data, data, 0), MPI_ERR_OP);
    EXPECT(strstr(error_description(), "cannot apply MPI_SUM to MPI_LONG_DOUBLE"));
    EXPECT_EQ(combine(MPI_SUM, MPI_DOUBLE, data, data + 4, data, 32), MPI_ERR_BUFFER);
    EXPECT_EQ(combine(MPI_SUM, MPI_INT, NULL, NULL, NULL, 0), MPI_SUCCESS);
    MPI_Op_free(&users);
    gpu_free(data);
}

void run_tests(void)
{
    gpu_start();
    stream = gpu_stream_create();
    test_first_use_in_a_capture();
    test_operators();
    test_refusals();
    gpu_stream_destroy(stream);
}
