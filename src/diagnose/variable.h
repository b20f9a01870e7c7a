/* The program's variables, as far as its debug information tells. */
#pragma once

#include "base/debuginfo.h"

struct variable {
    const char *name;
    uintptr_t start;
    int64_t size;
    Dwarf_Die type;
    bool is_target; /* it is the first item that `name` points to; how many follow is unknown */
};

/* Addresses that are alike: within one variable and a whole number of its items apart, or in none.
 */
struct region {
    uintptr_t first, end;
    int64_t item_size; /* 0 between variables */
};

/*
 * The one that holds `address`: on this thread's stack, or among those that the current call's
 * caller can name, or else the target of a pointer which that call was given. It always sets
 * `around`.
 */
bool variable_find(uintptr_t address, struct variable *found, struct region *around);

struct scalar {
    enum scalar_kind {
        SCALAR_UNKNOWN, /* a union, a bit field, or characters that may be raw storage */
        SCALAR_PADDING,
        SCALAR_POINTER,
        SCALAR_SIGNED,
        SCALAR_UNSIGNED,
        SCALAR_INTEGER,  /* of either sign */
        SCALAR_FLOATING, /* or a part of a complex number */
    } kind;
    int64_t size;
    int64_t offset; /* of the byte that was asked about, within it */
    const char *type_name;
};

struct scalar variable_scalar_at(const struct variable *variable, uintptr_t address);

void variables_close(void);
