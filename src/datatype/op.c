#include "datatype/op.h"

#include <stdlib.h>

#include "base/memory.h"
#include "datatype/sanitizer.h"

#define INTEGERS (GROUP_C_INTEGER | GROUP_OTHER_INTEGER)
#define ORDERED (INTEGERS | GROUP_FLOATING)
#define TRUTHS (INTEGERS | GROUP_LOGICAL)

#define PREDEFINED(NAME, takes) \
    {MPI_##NAME, "MPI_" #NAME, KERNEL_##NAME, takes, .commutative = true}

static struct op predefined[] = {
    PREDEFINED(SUM, ORDERED | GROUP_COMPLEX),
    PREDEFINED(PROD, ORDERED | GROUP_COMPLEX),
    PREDEFINED(MIN, ORDERED),
    PREDEFINED(MAX, ORDERED),
    PREDEFINED(BAND, INTEGERS | GROUP_BYTE),
    PREDEFINED(BOR, INTEGERS | GROUP_BYTE),
    PREDEFINED(BXOR, INTEGERS | GROUP_BYTE),
    PREDEFINED(LAND, TRUTHS),
    PREDEFINED(LOR, TRUTHS),
    PREDEFINED(LXOR, TRUTHS),
    PREDEFINED(MINLOC, GROUP_PAIR),
    PREDEFINED(MAXLOC, GROUP_PAIR),
    {.handle = MPI_REPLACE, .name = "MPI_REPLACE"},
    {.handle = MPI_NO_OP, .name = "MPI_NO_OP"},
};

void ops_open(void)
{
    for (size_t i = 0; i < COUNT_OF(predefined); i++)
        handle_open_predefined(predefined[i].handle, HANDLE_OP, op_retain(&predefined[i]));
}

void ops_close(void)
{
    for (size_t i = 0; i < COUNT_OF(predefined); i++)
        handle_close(predefined[i].handle);
}

const char *op_name_of(enum kernel_operation operation)
{
    for (size_t i = 0; operation != KERNEL_NONE && i < COUNT_OF(predefined); i++)
        if (predefined[i].operation == operation)
            return predefined[i].name;
    return "a user's operator";
}

MPI_Op op_create(MPI_User_function *function, MPI_User_function_c *large_function, bool commutative)
{
    struct op *op = memory_alloc(1, sizeof *op);
    *op = (struct op){.handle = handle_open(HANDLE_OP, op),
                      .name = op_name_of(KERNEL_NONE),
                      .function = function,
                      .large_function = large_function,
                      .commutative = commutative,
                      .refs = 1};
    return op->handle;
}

struct op *op_retain(struct op *op)
{
    op->refs++;
    return op;
}

void op_release(struct op *op)
{
    if (--op->refs == 0)
        free(op);
}

static void call_user(const struct op *op, const struct buffer *in, const struct buffer *inout)
{
    /* The function may ask about the type, which the user may have freed since the call began. */
    in->type->user_refs++;
    int64_t most = op->function ? INT_MAX : INT64_MAX;
    for (int64_t done = 0; done < in->count;) {
        MPI_Count count = MIN(in->count - done, most);
        MPI_Datatype handle = in->type->handle;
        void *left = buffer_slice(in, done, count).base;
        void *right = buffer_slice(inout, done, count).base;
        done += count;
        if (op->function)
            op->function(left, right, &(int){(int)count}, &handle);
        else
            op->large_function(left, right, &count, &handle);
    }
    in->type->user_refs--;
}

static NEVER_INLINE void apply_users(const struct op *op, struct datatype *type, void *out,
                                     const void *left, const void *right, int64_t size)
{
    int64_t count = size / datatype_size(type);
    if (type->dense) {
        void *sum = out == left ? memory_alloc(size, 1) : out;
        struct buffer in = buffer_over(left, count, type);
        struct buffer inout = buffer_over(sum, count, type);
        if (sum != right)
            bulk_copy(sum, right, size);
        call_user(op, &in, &inout);
        if (sum != out) {
            bulk_copy(out, sum, size);
            free(sum);
        }
        return;
    }
    void *allocations[2];
    struct buffer in = buffer_allocate(count, type, &allocations[0]);
    struct buffer inout = buffer_allocate(count, type, &allocations[1]);
    buffer_unpack(&in, 0, size, left);
    buffer_unpack(&inout, 0, size, right);
    call_user(op, &in, &inout);
    buffer_pack(&inout, 0, size, out);
    free(allocations[0]);
    free(allocations[1]);
}

/* One piece of each input, and what is needed to combine them. */
struct fold {
    const struct op *op;
    struct datatype *type;
    int64_t offset, size;
    int64_t count; /* of items in `size` */
};

static void apply(const struct fold *f, char *out, const char *left, const char *right)
{
    if (op_is_users(f->op))
        apply_users(f->op, f->type, out, left, right, f->size);
    else
        kernels[f->type->basic->element][f->op->operation](out, left, right, f->count);
}

static const char *fold(const struct fold *f, const char *const inputs[], int input_count,
                        char *out, char *scratch);

/* Returns where the result is. The leaves of the tree take no call. */
static ALWAYS_INLINE const char *fold_branch(const struct fold *f, const char *const inputs[],
                                             int input_count, char *out, char *scratch)
{
    // NOLINTNEXTLINE(clang-analyzer-*): it cannot tell that no branch is empty
    return input_count == 1 ? inputs[0] + f->offset : fold(f, inputs, input_count, out, scratch);
}

/* Of two or more inputs. Each level of the tree takes two pieces of `scratch`. */
static const char *fold(const struct fold *f, const char *const inputs[], int input_count,
                        char *out, char *scratch)
{
    int half = power_of_two_within(input_count - 1);
    char *deeper = scratch + 2 * f->size;
    const char *left = fold_branch(f, inputs, half, scratch, deeper);
    const char *right =
        fold_branch(f, inputs + half, input_count - half, scratch + f->size, deeper);
    apply(f, out, left, right);
    return out;
}

void op_combine(const struct op *op, struct datatype *type, void *out, const char *const inputs[],
                int input_count, int64_t size)
{
    if (size == 0)
        return;
    if (input_count == 1) {
        bulk_copy(out, inputs[0], size);
        return;
    }
    for (int i = 0; sanitizer_is_present() && i <= input_count; i++)
        sanitizer_check(i < input_count ? inputs[i] : out, size, i == input_count);
    /*
     * Work in tiles, so that partial results stay in the first-level cache. A user's function gets
     * the whole vector, since some rely on that although the standard does not promise it.
     */
    alignas(CACHE_LINE) char small[16 * KIB];
    int64_t pieces = 2 * (31 - __builtin_clz((unsigned)input_count - 1));
    int64_t item_size = datatype_size(type);
    int64_t tile = size;
    if (!op_is_users(op) && pieces * size > (int64_t)sizeof small)
        tile = ((int64_t)sizeof small / pieces & -CACHE_LINE) / item_size * item_size;
    char *scratch = pieces * tile > (int64_t)sizeof small ? memory_alloc(pieces, tile) : small;

    for (int64_t done = 0; done < size; done += tile) {
        int64_t length = MIN(tile, size - done);
        struct fold piece = {op, type, done, length, length / item_size};
        fold(&piece, inputs, input_count, (char *)out + done, scratch);
    }
    if (scratch != small)
        free(scratch);
}

void op_accumulate(const struct op *op, const struct buffer *in, const struct buffer *inout)
{
    int64_t size = buffer_size(in);
    if (op_is_users(op) && !in->gpu && !inout->gpu) {
        call_user(op, in, inout);
    } else if (!op_is_users(op) && buffer_is_plain(in) && buffer_is_plain(inout)) {
        op_combine(op, in->type, inout->base, (const char *[]){in->base, inout->base}, 2, size);
    } else {
        char *left = buffer_packed_copy(in);
        char *right = buffer_packed_copy(inout);
        op_combine(op, in->type, right, (const char *[]){left, right}, 2, size);
        buffer_unpack(inout, 0, size, right);
        free(left);
        free(right);
    }
}
