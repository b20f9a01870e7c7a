#include "cuda/ptx.h"

#include "cuda/kernels.h"

#define QUOTE(text) #text
#define TEXT_OF(macro) QUOTE(macro)

static_assert(sizeof(struct cuda_record) == 48, "the sweep has the fields' places in its text");
#define RECORD_SIZE "48"
#define OFFSET "+0"
#define SIZE "+8"
#define START "+16"
#define FIRST_PART "+24"
#define PART_COUNT "+32"
#define STRIDE "+40"

// clang-format off
#define PARAMETER(name) ", .param .u64 " #name
#define ARGUMENT(name)                                                  \
    "    .reg .b64 %" #name ";\n"                                       \
    "    ld.param.u64 %" #name ", [" #name "];\n"

/* Runs `body` for each %item below `items`, shared out among however many threads there are. */
#define KERNEL(name, PARAMETERS, body) FRAMED_KERNEL(name, PARAMETERS, "", body, "")
#define FRAMED_KERNEL(name, PARAMETERS, first, body, last)              \
    ".visible .entry " name "(.param .u64 items" PARAMETERS(PARAMETER) ")\n" \
    "{\n"                                                               \
    ARGUMENT(items)                                                     \
    PARAMETERS(ARGUMENT)                                                \
    "    .reg .pred %p, %q;\n"                                          \
    "    .reg .b32 %block, %blocks, %thread, %threads, %index;\n"       \
    "    .reg .b64 %item, %step;\n"                                     \
    "    mov.u32 %block, %ctaid.x;\n"                                   \
    "    mov.u32 %blocks, %nctaid.x;\n"                                 \
    "    mov.u32 %thread, %tid.x;\n"                                    \
    "    mov.u32 %threads, %ntid.x;\n"                                  \
    "    mad.lo.u32 %index, %block, %threads, %thread;\n"               \
    "    mul.lo.u32 %threads, %blocks, %threads;\n"                     \
    "    cvt.u64.u32 %item, %index;\n"                                  \
    "    cvt.u64.u32 %step, %threads;\n"                                \
    first                                                               \
    "NEXT:\n"                                                           \
    "    setp.ge.u64 %p, %item, %items;\n"                              \
    "    @%p bra LAST;\n"                                               \
    body                                                                \
    "    add.u64 %item, %item, %step;\n"                                \
    "    bra NEXT;\n"                                                   \
    "LAST:\n"                                                           \
    last                                                                \
    "    ret;\n"                                                        \
    "}\n"

#define MOVE_IF_WIDTH(width, type, registers)                           \
    "    setp.eq.u64 %p, %width, " #width ";\n"                         \
    "    @%p ld." type " " registers ", [%source];\n"                   \
    "    @%p st." type " [%target], " registers ";\n"

/* From %source to %target. */
#define MOVE_ITEM                                                       \
    "    .reg .b64 %low, %high;\n"                                      \
    MOVE_IF_WIDTH(16, "v2.u64", "{%low, %high}")                        \
    MOVE_IF_WIDTH(8, "u64", "%low")                                     \
    MOVE_IF_WIDTH(4, "u32", "%low")                                     \
    MOVE_IF_WIDTH(2, "u16", "%low")                                     \
    MOVE_IF_WIDTH(1, "u8", "%low")

/* A block's first thread does each of these for the block, unless its flag is 0. */
#define AS_LEADER(flag, otherwise)                                      \
    "    setp.eq.u64 %p, " flag ", 0;\n"                                \
    "    @%p bra " otherwise ";\n"                                      \
    "    setp.ne.u32 %p, %thread, 0;\n"                                 \
    "    @%p bra " otherwise ";\n"

#define AWAIT_FLAG                                                      \
    "    .reg .b64 %seen;\n"                                            \
    AS_LEADER("%awaited", "BEGIN")                                      \
    "SPIN:\n"                                                           \
    "    ld.volatile.u32 %seen, [%awaited];\n"                          \
    "    setp.ne.u64 %p, %seen, %turn;\n"                               \
    "    @%p bra SPIN;\n"                                               \
    "    membar.gl;\n"                                                  \
    "BEGIN:\n"                                                          \
    "    bar.sync 0;\n"

/* The word after the flag counts the blocks that are done, and the last one takes it back to 0. */
#define SET_FLAG                                                        \
    "    bar.sync 0;\n"                                                 \
    AS_LEADER("%raised", "END")                                         \
    "    membar.gl;\n"                                                  \
    "    sub.u32 %blocks, %blocks, 1;\n"                                \
    "    setp.eq.u32 %p, %blocks, 0;\n"                                 \
    "    @%p bra RAISE;\n"                                              \
    "    atom.inc.u32 %block, [%raised+4], %blocks;\n"                  \
    "    setp.ne.u32 %p, %block, %blocks;\n"                            \
    "    @%p bra END;\n"                                                \
    "    membar.gl;\n"                                                  \
    "RAISE:\n"                                                          \
    "    st.volatile.u32 [%raised], %after;\n"                          \
    "END:\n"

#define COPY_PARAMETERS(X) X(to) X(from) X(width) X(awaited) X(turn) X(raised) X(after)
#define COPY FRAMED_KERNEL("copy", COPY_PARAMETERS, AWAIT_FLAG,         \
    "    .reg .b64 %source, %target;\n"                                 \
    "    mad.lo.u64 %source, %item, %width, %from;\n"                   \
    "    mad.lo.u64 %target, %item, %width, %to;\n"                     \
    MOVE_ITEM, SET_FLAG)

/*
 * Each thread walks down from the first record to the block that holds its packed %byte. At each
 * level it finds the part by bisection, and the repetition of that part by division.
 */
#define SWEEP_PARAMETERS(X) X(records) X(origin) X(from) X(width) X(packed) X(unpacks)
#define SWEEP KERNEL("sweep", SWEEP_PARAMETERS,                         \
    "    .reg .b64 %byte, %dense, %place, %record, %parts, %stride, %field, %half, %middle;\n" \
    "    .reg .b64 %repeats, %source, %target;\n"                       \
    "    mad.lo.u64 %byte, %item, %width, %from;\n"                     \
    "    mad.lo.u64 %dense, %item, %width, %packed;\n"                  \
    "    mov.u64 %place, %origin;\n"                                    \
    "    mov.u64 %record, %records;\n"                                  \
    "DESCEND:\n"                                                        \
    "    ld.u64 %field, [%record" OFFSET "];\n"                         \
    "    ld.u64 %parts, [%record" PART_COUNT "];\n"                     \
    "    add.u64 %place, %place, %field;\n"                             \
    "    setp.eq.u64 %p, %parts, 0;\n"                                  \
    "    @%p bra MOVE;\n"                                               \
    "    ld.u64 %stride, [%record" STRIDE "];\n"                        \
    "    ld.u64 %field, [%record" FIRST_PART "];\n"                     \
    "    mad.lo.u64 %record, %field, " RECORD_SIZE ", %records;\n"      \
    "BISECT:\n"                                                         \
    "    shr.u64 %half, %parts, 1;\n"                                   \
    "    setp.eq.u64 %p, %half, 0;\n"                                   \
    "    @%p bra DIVIDE;\n"                                             \
    "    mad.lo.u64 %middle, %half, " RECORD_SIZE ", %record;\n"        \
    "    ld.u64 %field, [%middle" START "];\n"                          \
    "    setp.ge.u64 %p, %byte, %field;\n"                              \
    "    @%p mov.u64 %record, %middle;\n"                               \
    "    sub.u64 %parts, %parts, %half;\n"                              \
    "    bra BISECT;\n"                                                 \
    "DIVIDE:\n"                                                         \
    "    ld.u64 %field, [%record" START "];\n"                          \
    "    sub.u64 %byte, %byte, %field;\n"                               \
    "    ld.u64 %field, [%record" SIZE "];\n"                           \
    "    div.u64 %repeats, %byte, %field;\n"                            \
    "    mad.lo.u64 %place, %repeats, %stride, %place;\n"               \
    "    mul.lo.u64 %field, %repeats, %field;\n"                        \
    "    sub.u64 %byte, %byte, %field;\n"                               \
    "    bra DESCEND;\n"                                                \
    "MOVE:\n"                                                           \
    "    add.u64 %place, %place, %byte;\n"                              \
    "    setp.ne.u64 %p, %unpacks, 0;\n"                                \
    "    selp.b64 %source, %dense, %place, %p;\n"                       \
    "    selp.b64 %target, %place, %dense, %p;\n"                       \
    MOVE_ITEM)

/* One kernel serves all of a type's operations: memory sets its speed, and it loads far sooner. */
#define IF_OPERATION(operation, instruction)                            \
    "    setp.eq.u64 %p, %operation, " TEXT_OF(operation) ";\n"         \
    "    @%p " instruction ";\n"

/* Integers are widened to 64 bits as they are loaded, and cut back as they are stored. */
#define COMBINE_PARAMETERS(X) X(out) X(left) X(right) X(operation)
#define COMBINE(type, size, wide, operations) KERNEL("combine_" type, COMBINE_PARAMETERS, \
    "    .reg .b64 %address;\n"                                         \
    "    .reg ." wide " %a, %b, %result;\n"                             \
    "    mad.lo.u64 %address, %item, " #size ", %left;\n"               \
    "    ld." type " %a, [%address];\n"                                 \
    "    mad.lo.u64 %address, %item, " #size ", %right;\n"              \
    "    ld." type " %b, [%address];\n"                                 \
    "    add." wide " %result, %a, %b;\n"                               \
    "    setp.lt." wide " %q, %a, %b;\n"                                \
    IF_OPERATION(CUDA_MIN, "selp." wide " %result, %a, %b, %q")         \
    "    setp.lt." wide " %q, %b, %a;\n"                                \
    IF_OPERATION(CUDA_MAX, "selp." wide " %result, %a, %b, %q")         \
    operations                                                          \
    "    mad.lo.u64 %address, %item, " #size ", %out;\n"                \
    "    st." type " [%address], %result;\n")

#define REAL(type, size) COMBINE(type, size, type,                      \
    IF_OPERATION(CUDA_PROD, "mul.rn." type " %result, %a, %b"))

#define INTEGER(type, size, wide) COMBINE(type, size, wide,             \
    IF_OPERATION(CUDA_PROD, "mul.lo.u64 %result, %a, %b")               \
    IF_OPERATION(CUDA_BAND, "and.b64 %result, %a, %b")                  \
    IF_OPERATION(CUDA_BOR, "or.b64 %result, %a, %b")                    \
    IF_OPERATION(CUDA_BXOR, "xor.b64 %result, %a, %b")                  \
    "    min.u64 %a, %a, 1;\n"                                          \
    "    min.u64 %b, %b, 1;\n"                                          \
    IF_OPERATION(CUDA_LAND, "and.b64 %result, %a, %b")                  \
    IF_OPERATION(CUDA_LOR, "or.b64 %result, %a, %b")                    \
    IF_OPERATION(CUDA_LXOR, "xor.b64 %result, %a, %b"))

const char cuda_ptx[] =
    ".version 6.3\n"
    ".target sm_50\n"
    ".address_size 64\n"
    SWEEP
    COPY
    INTEGER("s8", 1, "s64")
    INTEGER("s16", 2, "s64")
    INTEGER("s32", 4, "s64")
    INTEGER("s64", 8, "s64")
    INTEGER("u8", 1, "u64")
    INTEGER("u16", 2, "u64")
    INTEGER("u32", 4, "u64")
    INTEGER("u64", 8, "u64")
    REAL("f32", 4)
    REAL("f64", 8);
// clang-format on
