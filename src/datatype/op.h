/* Reduction operators. They work on packed data, so collectives need not know about layouts. */
#pragma once

#include "datatype/buffer.h"

struct op {
    MPI_Op handle;
    const char *name;
    enum kernel_operation operation; /* KERNEL_NONE in a user's */
    unsigned groups;                 /* of basic types that it takes */
    MPI_User_function *function;
    MPI_User_function_c *large_function;
    bool commutative;
    int64_t refs;
};

void ops_open(void);
void ops_close(void);

/* One of the two functions is NULL. */
MPI_Op op_create(MPI_User_function *function, MPI_User_function_c *large_function,
                 bool commutative);
struct op *op_retain(struct op *op);
void op_release(struct op *op);

const char *op_name_of(enum kernel_operation operation);

static inline bool op_is_users(const struct op *op)
{
    return op->function || op->large_function;
}

static inline bool op_takes(const struct op *op, const struct datatype *type)
{
    return op_is_users(op) || (type->basic && (op->groups & type->basic->group) &&
                               kernels[type->basic->element][op->operation]);
}

/* inout = in op inout, on buffers in their own layout. */
void op_accumulate(const struct op *op, const struct buffer *in, const struct buffer *inout);

/*
 * Combines `size` packed bytes of each input into `out`, which may be one of the inputs. The order
 * is always the same balanced tree, (0 op 1) op (2 op 3), so results repeat to the last bit.
 */
void op_combine(const struct op *op, struct datatype *type, void *out, const char *const inputs[],
                int input_count, int64_t size);
