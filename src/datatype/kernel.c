#include "datatype/kernel.h"

/* Compiled for each vector width; the dynamic linker picks the best that the CPU has. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORIZED_FUNCTION static __attribute__((target_clones("avx2", "default")))
#else
#define VECTORIZED_FUNCTION static
#endif
#define VECTORIZED_LOOP _Pragma("omp simd") for
#define SCALAR_FUNCTION static
#define SCALAR_LOOP for

/* Packed data need not be aligned. Element i depends on element i alone, so aliasing is harmless.
 */
#define KERNEL(style, name, type, result)                                                     \
    style##_FUNCTION void name(void *out, const void *left, const void *right, int64_t count) \
    {                                                                                         \
        typedef type element __attribute__((aligned(1)));                                     \
        style##_LOOP(int64_t i = 0; i < count; i++)                                           \
        {                                                                                     \
            element a = ((const element *)left)[i];                                           \
            element b = ((const element *)right)[i];                                          \
            ((element *)out)[i] = (result);                                                   \
        }                                                                                     \
    }

#define ORDER_KERNELS(style, name, type)           \
    KERNEL(style, min_##name, type, a < b ? a : b) \
    KERNEL(style, max_##name, type, a > b ? a : b)

#define FIELD_KERNELS(style, name, type)   \
    KERNEL(style, sum_##name, type, a + b) \
    KERNEL(style, prod_##name, type, (a) * (b))

/* Only order depends on the sign. The rest is done unsigned, where overflow is defined. */
#define INTEGER_KERNELS(style, bits, type)                \
    KERNEL(style, sum_##bits, type, a + b)                \
    KERNEL(style, prod_##bits, type, 1U * a * b)          \
    KERNEL(style, band_##bits, type, (a) & (b))           \
    KERNEL(style, bor_##bits, type, a | b)                \
    KERNEL(style, bxor_##bits, type, a ^ b)               \
    KERNEL(style, land_##bits, type, (a != 0) & (b != 0)) \
    KERNEL(style, lor_##bits, type, (a != 0) | (b != 0))  \
    KERNEL(style, lxor_##bits, type, (a != 0) ^ (b != 0))

#define SIZED_INTEGER_KERNELS(bits)                     \
    INTEGER_KERNELS(VECTORIZED, bits, uint##bits##_t)   \
    ORDER_KERNELS(VECTORIZED, int##bits, int##bits##_t) \
    ORDER_KERNELS(VECTORIZED, uint##bits, uint##bits##_t)

#define REAL_KERNELS(style, name, type) \
    FIELD_KERNELS(style, name, type)    \
    ORDER_KERNELS(style, name, type)

#define WINS(comparison) (a.value comparison b.value || (a.value == b.value && a.index < b.index))
#define PAIR_KERNELS(name, value_type, index_type)              \
    struct __attribute__((packed)) name {                       \
        value_type value;                                       \
        index_type index;                                       \
    };                                                          \
    KERNEL(SCALAR, minloc_##name, struct name, WINS(<) ? a : b) \
    KERNEL(SCALAR, maxloc_##name, struct name, WINS(>) ? a : b)

SIZED_INTEGER_KERNELS(8)
SIZED_INTEGER_KERNELS(16)
SIZED_INTEGER_KERNELS(32)
SIZED_INTEGER_KERNELS(64)
INTEGER_KERNELS(SCALAR, 128, unsigned __int128)
ORDER_KERNELS(SCALAR, int128, __int128)
REAL_KERNELS(VECTORIZED, float, float)
REAL_KERNELS(VECTORIZED, double, double)
REAL_KERNELS(SCALAR, long_double, long double)
REAL_KERNELS(SCALAR, quad, quad)
FIELD_KERNELS(VECTORIZED, float_complex, float _Complex)
FIELD_KERNELS(VECTORIZED, double_complex, double _Complex)
FIELD_KERNELS(SCALAR, long_double_complex, long double _Complex)
PAIR_KERNELS(int_int, int, int)
PAIR_KERNELS(short_int, short, int)
PAIR_KERNELS(long_int, long, int)
PAIR_KERNELS(float_int, float, int)
PAIR_KERNELS(double_int, double, int)
PAIR_KERNELS(long_double_int, long double, int)
PAIR_KERNELS(float_float, float, float)
PAIR_KERNELS(double_double, double, double)

#define FIELD(name) [KERNEL_SUM] = sum_##name, [KERNEL_PROD] = prod_##name
#define ORDER(name) [KERNEL_MIN] = min_##name, [KERNEL_MAX] = max_##name
#define BITS(name) \
    [KERNEL_BAND] = band_##name, [KERNEL_BOR] = bor_##name, [KERNEL_BXOR] = bxor_##name
#define LOGIC(name) \
    [KERNEL_LAND] = land_##name, [KERNEL_LOR] = lor_##name, [KERNEL_LXOR] = lxor_##name
#define INTEGER(sign, bits) FIELD(bits), BITS(bits), LOGIC(bits), ORDER(sign##bits)
#define LOCATION(name) [KERNEL_MINLOC] = minloc_##name, [KERNEL_MAXLOC] = maxloc_##name

kernel_fn *const kernels[KERNEL_ELEMENTS][KERNEL_OPERATIONS] = {
    [ELEMENT_INT8] = {INTEGER(int, 8)},
    [ELEMENT_INT16] = {INTEGER(int, 16)},
    [ELEMENT_INT32] = {INTEGER(int, 32)},
    [ELEMENT_INT64] = {INTEGER(int, 64)},
    [ELEMENT_INT128] = {INTEGER(int, 128)},
    [ELEMENT_UINT8] = {INTEGER(uint, 8)},
    [ELEMENT_UINT16] = {INTEGER(uint, 16)},
    [ELEMENT_UINT32] = {INTEGER(uint, 32)},
    [ELEMENT_UINT64] = {INTEGER(uint, 64)},
    [ELEMENT_FLOAT] = {FIELD(float), ORDER(float)},
    [ELEMENT_DOUBLE] = {FIELD(double), ORDER(double)},
    [ELEMENT_LONG_DOUBLE] = {FIELD(long_double), ORDER(long_double)},
    [ELEMENT_QUAD] = {FIELD(quad), ORDER(quad)},
    [ELEMENT_FLOAT_COMPLEX] = {FIELD(float_complex)},
    [ELEMENT_DOUBLE_COMPLEX] = {FIELD(double_complex)},
    [ELEMENT_LONG_DOUBLE_COMPLEX] = {FIELD(long_double_complex)},
    [ELEMENT_INT_INT] = {LOCATION(int_int)},
    [ELEMENT_SHORT_INT] = {LOCATION(short_int)},
    [ELEMENT_LONG_INT] = {LOCATION(long_int)},
    [ELEMENT_FLOAT_INT] = {LOCATION(float_int)},
    [ELEMENT_DOUBLE_INT] = {LOCATION(double_int)},
    [ELEMENT_LONG_DOUBLE_INT] = {LOCATION(long_double_int)},
    [ELEMENT_FLOAT_FLOAT] = {LOCATION(float_float)},
    [ELEMENT_DOUBLE_DOUBLE] = {LOCATION(double_double)},
};
