/* The predefined datatypes. */
#pragma once

#include "datatype/datatype.h"
#include "datatype/kernel.h"

/* The groups by which the standard says what operators a type takes. */
enum basic_group {
    GROUP_NONE = 0,
    GROUP_C_INTEGER = 1 << 0,
    GROUP_OTHER_INTEGER = 1 << 1,
    GROUP_FLOATING = 1 << 2,
    GROUP_LOGICAL = 1 << 3,
    GROUP_COMPLEX = 1 << 4,
    GROUP_BYTE = 1 << 5,
    GROUP_PAIR = 1 << 6,
};

struct basic_type {
    MPI_Datatype handle;
    const char *name;
    int size;
    int alignment;
    int external_size; /* in external32 */
    enum basic_group group;
    enum kernel_element element;
    MPI_Datatype value, index; /* of a pair */
};

/* MPI_BYTE, the type of the library's own data. */
extern struct datatype *basic_byte;

void basic_types_open(void);
void basic_types_close(void);

/* The named pair of these two types, or MPI_DATATYPE_NULL. */
MPI_Datatype basic_pair_of(MPI_Datatype value, MPI_Datatype index);

/* The Fortran type of this class and size, or MPI_DATATYPE_NULL. */
MPI_Datatype basic_match_size(int typeclass, int size);

/* The unnamed predefined type with this MPI_COMBINER_F90_ combiner, precision and range. */
int basic_fortran_kind(int combiner, int precision, int range, MPI_Datatype *handle);
