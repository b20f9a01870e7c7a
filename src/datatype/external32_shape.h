/* Where a datatype's bytes lie in a file of external32 data. */
#pragma once

#include "datatype/datatype.h"

/*
 * The type as its constructors would have made it from external32's basic types, which need no
 * alignment: displacements in items scale with them, and those in bytes do not. The caller
 * releases it.
 */
struct shape external32_shape(const struct datatype *type);
