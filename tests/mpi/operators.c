/* Every predefined operator gives the right value on the types that it takes. */
#include <complex.h>

#include "test.h"

/* Not a multiple of any vector width, so that both the vector loop and its tail run. */
#define LENGTH 67

#define CHECK(c_type, datatype, op, a, b, wanted)                                      \
    do {                                                                               \
        c_type in[LENGTH], inout[LENGTH];                                              \
        for (int i = 0; i < LENGTH; i++) {                                             \
            in[i] = (c_type)(a);                                                       \
            inout[i] = (c_type)(b);                                                    \
        }                                                                              \
        MPI_Reduce_local(in, inout, LENGTH, datatype, op);                             \
        EXPECT(inout[0] == (c_type)(wanted) && inout[LENGTH - 1] == (c_type)(wanted)); \
    } while (0)

#define CHECK_ORDERED(c_type, datatype)                                 \
    CHECK(c_type, datatype, MPI_SUM, 6, 3, 9);                          \
    CHECK(c_type, datatype, MPI_PROD, 6, -3, -18);                      \
    CHECK(c_type, datatype, MPI_MIN, -1, 3, (c_type) - 1 < 3 ? -1 : 3); \
    CHECK(c_type, datatype, MPI_MAX, -1, 3, (c_type) - 1 < 3 ? 3 : -1)

#define CHECK_LOGICAL(c_type, datatype)         \
    CHECK(c_type, datatype, MPI_LAND, 4, 3, 1); \
    CHECK(c_type, datatype, MPI_LAND, 4, 0, 0); \
    CHECK(c_type, datatype, MPI_LOR, 4, 0, 1);  \
    CHECK(c_type, datatype, MPI_LXOR, 4, 3, 0)

#define CHECK_BITWISE(c_type, datatype)         \
    CHECK(c_type, datatype, MPI_BAND, 6, 3, 2); \
    CHECK(c_type, datatype, MPI_BOR, 6, 3, 7);  \
    CHECK(c_type, datatype, MPI_BXOR, 6, 3, 5)

#define CHECK_INTEGER(c_type, datatype) \
    CHECK_ORDERED(c_type, datatype);    \
    CHECK_LOGICAL(c_type, datatype);    \
    CHECK_BITWISE(c_type, datatype)

#define CHECK_COMPLEX(c_type, datatype)                            \
    CHECK(c_type, datatype, MPI_SUM, 1 + 2 * I, 3 + I, 4 + 3 * I); \
    CHECK(c_type, datatype, MPI_PROD, 1 + 2 * I, 3 + I, 1 + 7 * I)

#define CHECK_PAIR(value_type, index_type, datatype)                                    \
    do {                                                                                \
        struct {                                                                        \
            value_type value;                                                           \
            index_type index;                                                           \
        } in[] = {{1, 5}, {2, 5}}, low[] = {{3, 0}, {2, 6}}, high[] = {{3, 0}, {2, 4}}; \
        MPI_Reduce_local(in, low, 2, datatype, MPI_MINLOC);                             \
        MPI_Reduce_local(in, high, 2, datatype, MPI_MAXLOC);                            \
        EXPECT(low[0].value == 1 && low[0].index == 5 && low[1].index == 5);            \
        EXPECT(high[0].value == 3 && high[0].index == 0 && high[1].index == 4);         \
    } while (0)

static void integers(void)
{
    CHECK_INTEGER(char, MPI_CHAR);
    CHECK_INTEGER(signed char, MPI_SIGNED_CHAR);
    CHECK_INTEGER(unsigned char, MPI_UNSIGNED_CHAR);
    CHECK_INTEGER(short, MPI_SHORT);
    CHECK_INTEGER(unsigned short, MPI_UNSIGNED_SHORT);
    CHECK_INTEGER(int, MPI_INT);
    CHECK_INTEGER(unsigned, MPI_UNSIGNED);
    CHECK_INTEGER(long, MPI_LONG);
    CHECK_INTEGER(unsigned long long, MPI_UNSIGNED_LONG_LONG);
    CHECK_ORDERED(int, MPI_INTEGER);
    CHECK_ORDERED(MPI_Aint, MPI_AINT);
}

void run_tests(void)
{
    integers();
    CHECK_ORDERED(float, MPI_FLOAT);
    CHECK_ORDERED(double, MPI_DOUBLE);
    CHECK_ORDERED(double, MPI_DOUBLE_PRECISION);
    CHECK_ORDERED(long double, MPI_LONG_DOUBLE);
    CHECK_LOGICAL(bool, MPI_C_BOOL);
    CHECK_BITWISE(unsigned char, MPI_BYTE);
    CHECK_COMPLEX(float complex, MPI_C_FLOAT_COMPLEX);
    CHECK_COMPLEX(double complex, MPI_C_DOUBLE_COMPLEX);
    CHECK_COMPLEX(long double complex, MPI_C_LONG_DOUBLE_COMPLEX);
    CHECK_PAIR(int, int, MPI_2INT);
    CHECK_PAIR(short, int, MPI_SHORT_INT);
    CHECK_PAIR(long, int, MPI_LONG_INT);
    CHECK_PAIR(float, int, MPI_FLOAT_INT);
    CHECK_PAIR(double, int, MPI_DOUBLE_INT);
    CHECK_PAIR(long double, int, MPI_LONG_DOUBLE_INT);
    CHECK_PAIR(float, float, MPI_2REAL);
    CHECK_PAIR(double, double, MPI_2DOUBLE_PRECISION);
}
