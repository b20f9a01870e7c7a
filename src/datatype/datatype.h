/* Datatype objects. */
#pragma once

#include <mpi.h>

#include "base/attribute.h"
#include "base/numbers.h"
#include "datatype/shape.h"

/* Types are walked by recursion, so their nesting is limited to what a small stack holds. */
#define DATATYPE_MAX_DEPTH 2000

/* The type signature is a tree: a type is its parts in order, each so many of another type. */
struct datatype_part {
    struct datatype *type;
    int64_t count;
};

/* The arguments that made a type, sorted as MPI_Type_get_contents returns them. */
enum recipe_list {
    RECIPE_INTEGERS,
    RECIPE_ADDRESSES,
    RECIPE_LARGE_COUNTS,
    RECIPE_LISTS,
};

struct recipe {
    int combiner;
    struct {
        int64_t *values;
        size_t count;
        size_t capacity;
    } lists[RECIPE_LISTS];
};

/* A summary of a sequence of basic types. signature.c makes them. */
struct digest {
    uint64_t hash, scale; /* the scale is 0 until it is known */
    bool is_untyped;      /* it has MPI_BYTE or MPI_PACKED in it, which match anything */
};

struct datatype {
    struct shape shape;
    int64_t extent;
    int64_t max_count; /* beyond which a buffer of this type would not fit 64 bits */
    bool dense;        /* any number of these is one block of memory */
    bool committed;
    bool permanent; /* predefined: never freed */
    int depth;
    int64_t refs;
    int64_t user_refs; /* of `refs`, those that MPI_Type_free gives back */
    MPI_Datatype handle;
    const struct basic_type *basic; /* NULL in a derived type */
    struct datatype_part *parts;
    int64_t part_count;
    struct digest digest;
    struct recipe recipe;
    struct attributes attributes;
    struct device_layout *on_device; /* NULL until a GPU sweeps it */
    char name[MPI_MAX_OBJECT_NAME];
};

static inline int64_t datatype_size(const struct datatype *type)
{
    return type->shape.layout.size;
}

void recipe_add(struct recipe *recipe, enum recipe_list list, struct numbers numbers,
                int64_t count);

/* Sets the shape, and the fields that follow from it. */
void datatype_set_shape(struct datatype *type, struct shape shape);

/* Takes over `shape` and `recipe`, even on failure. The user owns the one reference. */
int datatype_create(struct shape shape, const struct datatype_part *parts, int64_t part_count,
                    struct recipe recipe, struct datatype **created);

void datatype_destroy(struct datatype *type);

static inline struct datatype *datatype_retain(struct datatype *type)
{
    type->refs++;
    return type;
}

static inline void datatype_release(struct datatype *type)
{
    if (--type->refs == 0)
        datatype_destroy(type);
}

/* A reference that the user must free, unless the type is predefined. */
MPI_Datatype datatype_share(struct datatype *type);

/* Gives such a reference back. The last one runs the attributes' callbacks, which may fail. */
int datatype_unshare(struct datatype *type);

/* For messages: its name, or that it is derived. */
const char *datatype_label(const struct datatype *type);
