/* The loops behind the predefined reduction operators. */
#pragma once

#include <limits.h>
#include <stdint.h>

/* IEEE 754's 128-bit number. */
#ifdef __SIZEOF_FLOAT128__
typedef __float128 quad;
#else
typedef long double quad;
#endif

enum kernel_element {
    ELEMENT_NONE,
    ELEMENT_INT8,
    ELEMENT_INT16,
    ELEMENT_INT32,
    ELEMENT_INT64,
    ELEMENT_INT128,
    ELEMENT_UINT8,
    ELEMENT_UINT16,
    ELEMENT_UINT32,
    ELEMENT_UINT64,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
    ELEMENT_LONG_DOUBLE,
    ELEMENT_QUAD,
    ELEMENT_FLOAT_COMPLEX,
    ELEMENT_DOUBLE_COMPLEX,
    ELEMENT_LONG_DOUBLE_COMPLEX,
    ELEMENT_INT_INT,
    ELEMENT_SHORT_INT,
    ELEMENT_LONG_INT,
    ELEMENT_FLOAT_INT,
    ELEMENT_DOUBLE_INT,
    ELEMENT_LONG_DOUBLE_INT,
    ELEMENT_FLOAT_FLOAT,
    ELEMENT_DOUBLE_DOUBLE,
    KERNEL_ELEMENTS,
    ELEMENT_CHAR = CHAR_MIN < 0 ? ELEMENT_INT8 : ELEMENT_UINT8,
};

enum kernel_operation {
    KERNEL_NONE,
    KERNEL_SUM,
    KERNEL_PROD,
    KERNEL_MIN,
    KERNEL_MAX,
    KERNEL_BAND,
    KERNEL_BOR,
    KERNEL_BXOR,
    KERNEL_LAND,
    KERNEL_LOR,
    KERNEL_LXOR,
    KERNEL_MINLOC,
    KERNEL_MAXLOC,
    KERNEL_OPERATIONS,
};

/* out[i] = left[i] op right[i], on packed elements. `out` may be either input. */
typedef void kernel_fn(void *out, const void *left, const void *right, int64_t count);

/* NULL where the operation is not defined. */
extern kernel_fn *const kernels[KERNEL_ELEMENTS][KERNEL_OPERATIONS];
