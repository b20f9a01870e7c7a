/* A PTX kernel, parsed. It may use only the instructions here, on a grid of one dimension. */
#pragma once

#include "driver.h"

/* X(opcode, its text without the type) */
// clang-format off
#define OPCODES(X)                                                                      \
    X(ADD, "add") X(AND, "and") X(BARRIER, "bar.sync") X(BRANCH, "bra")                 \
    X(COUNT, "atom.inc") X(DIVIDE, "div") X(FENCE, "membar.gl")                         \
    X(IF_EQUAL, "setp.eq") X(IF_LESS, "setp.lt")                                        \
    X(IF_NOT_EQUAL, "setp.ne") X(IF_NOT_LESS, "setp.ge") X(LOAD, "ld")                  \
    X(LOAD_FLAG, "ld.volatile") X(LOAD_PAIR, "ld.v2") X(LOAD_PARAMETER, "ld.param")     \
    X(MINIMUM, "min") X(MOVE, "mov") X(MULTIPLY, "mul.lo") X(MULTIPLY_ADD, "mad.lo")    \
    X(MULTIPLY_REAL, "mul.rn") X(OR, "or") X(RETURN, "ret")                             \
    X(SELECT, "selp") X(SHIFT_RIGHT, "shr") X(STORE, "st") X(STORE_FLAG, "st.volatile") \
    X(STORE_PAIR, "st.v2") X(SUBTRACT, "sub") X(WIDEN, "cvt.u64") X(XOR, "xor")
// clang-format on

#define OPCODE_NAME(opcode, text) opcode,
enum opcode {
    OPCODES(OPCODE_NAME)
};

/* Registers, parameters, numbers and labels all have a slot, with a name and a first value. */
#define MOST_SLOTS 128

enum {
    SLOT_TRUE,
    SLOT_BLOCK,
    SLOT_BLOCKS,
    SLOT_THREAD,
    SLOT_THREADS,
    SLOT_PARAMETERS,
};

struct instruction {
    enum opcode opcode;
    char type; /* 'b', 'u', 's' or 'f' */
    int size;
    int guard;
    int operands[4];
    uint64_t displacement; /* of the address among them */
};

struct CUfunc_st {
    cuda_function next;
    const char *name;
    cuda_context context;
    int parameter_count;
    int parameter_sizes[MOST_ARGUMENTS];
    int slot_count;
    const char *slot_names[MOST_SLOTS];
    uint64_t slots[MOST_SLOTS];
    struct instruction *code;
    int length;
};
