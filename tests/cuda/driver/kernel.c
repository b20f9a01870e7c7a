/* Runs a kernel's threads one after another, from barrier to barrier. */
#include "kernel.h"

#define MOST_THREADS 1024
#define RESIDENT_BLOCKS 32 /* of a small GPU */

/* The value as the instruction's type has it, extended to 64 bits. */
static uint64_t typed(const struct instruction *in, uint64_t value)
{
    int spare = (64 - 8 * in->size) % 64;
    value <<= spare;
    return in->type == 's' ? (uint64_t)((int64_t)value >> spare) : value >> spare;
}

union real {
    uint64_t bits;
    float narrow;
    double wide;
};

/* A float's sum or product, rounded first to a double, still rounds to the right float. */
static double real_of(const struct instruction *in, uint64_t bits)
{
    union real real = {bits};
    return in->size == sizeof(float) ? real.narrow : real.wide;
}

static uint64_t bits_of(const struct instruction *in, double value)
{
    union real real = {.wide = value};
    if (in->size == sizeof(float))
        real.narrow = (float)value;
    return real.bits;
}

static bool is_less(const struct instruction *in, uint64_t a, uint64_t b)
{
    if (in->type == 'f')
        return real_of(in, a) < real_of(in, b);
    return in->type == 's' ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t compute(const struct instruction *in, uint64_t a, uint64_t b, uint64_t c)
{
    // clang-format off
    switch (in->opcode) {
    case ADD:           return in->type == 'f' ? bits_of(in, real_of(in, a) + real_of(in, b)) : a + b;
    case AND:           return a & b;
    case DIVIDE:        return a / b;
    case IF_EQUAL:      return a == b;
    case IF_LESS:       return is_less(in, a, b);
    case IF_NOT_EQUAL:  return a != b;
    case IF_NOT_LESS:   return !is_less(in, a, b);
    case MINIMUM:       return is_less(in, a, b) ? a : b;
    case MULTIPLY:      return a * b;
    case MULTIPLY_ADD:  return a * b + c;
    case MULTIPLY_REAL: return bits_of(in, real_of(in, a) * real_of(in, b));
    case OR:            return a | b;
    case SELECT:        return c ? a : b;
    case SHIFT_RIGHT:   return a >> b;
    case SUBTRACT:      return a - b;
    case XOR:           return a ^ b;
    default:            return a;
    }
    // clang-format on
}

static char *reach(cuda_function function, cuda_address address, int size)
{
    char *bytes = memory_reach(function->context, address, size);
    if (!bytes || address % size)
        fault("kernel %s: %s access of %d bytes at %#llx", function->name,
              bytes ? "misaligned" : "illegal", size, address);
    return bytes;
}

static void load(cuda_function function, const struct instruction *in, uint64_t *slots, int count)
{
    const char *bytes =
        reach(function, slots[in->operands[count]] + in->displacement, count * in->size);
    for (int i = 0; i < count; i++) {
        uint64_t value = 0;
        memcpy(&value, bytes + i * in->size, in->size);
        slots[in->operands[i]] = typed(in, value);
    }
}

static void store(cuda_function function, const struct instruction *in, uint64_t *slots, int count)
{
    char *bytes = reach(function, slots[in->operands[0]] + in->displacement, count * in->size);
    for (int i = 0; i < count; i++)
        memcpy(bytes + i * in->size, &slots[in->operands[1 + i]], in->size);
}

/* Every kernel runs under the driver's lock, so this is atomic. */
static void count(cuda_function function, const struct instruction *in, uint64_t *slots)
{
    uint32_t *counter =
        (uint32_t *)reach(function, slots[in->operands[1]] + in->displacement, sizeof *counter);
    slots[in->operands[0]] = *counter;
    *counter = *counter >= slots[in->operands[2]] ? 0 : *counter + 1;
}

struct thread {
    int next;
    uint64_t slots[MOST_SLOTS];
};

enum stop {
    AT_END,
    AT_BARRIER,
    SPINNING,
};

static enum stop run_thread(cuda_function function, struct thread *thread)
{
    uint64_t *slots = thread->slots;
    for (int looks = 0; thread->next < function->length;) {
        const struct instruction *in = &function->code[thread->next++];
        const int *operands = in->operands;
        if (!slots[in->guard] || in->opcode == FENCE)
            continue;
        if (in->opcode == RETURN || in->opcode == BARRIER)
            return in->opcode == RETURN ? AT_END : AT_BARRIER;
        if (in->opcode == LOAD_FLAG && looks++)
            return SPINNING;
        if (in->opcode == BRANCH)
            thread->next = (int)slots[operands[0]];
        else if (in->opcode == COUNT)
            count(function, in, slots);
        else if (in->opcode == LOAD || in->opcode == LOAD_FLAG || in->opcode == LOAD_PAIR)
            load(function, in, slots, in->opcode == LOAD_PAIR ? 2 : 1);
        else if (in->opcode == STORE || in->opcode == STORE_FLAG || in->opcode == STORE_PAIR)
            store(function, in, slots, in->opcode == STORE_PAIR ? 2 : 1);
        else
            slots[operands[0]] =
                typed(in, compute(in, typed(in, slots[operands[1]]), typed(in, slots[operands[2]]),
                                  slots[operands[3]]));
    }
    return AT_END;
}

static enum stop run_block(const struct work *work, unsigned block)
{
    static struct thread threads[MOST_THREADS];
    cuda_function function = work->kernel.function;
    for (unsigned i = 0; i < work->kernel.threads; i++) {
        uint64_t *slots = threads[i].slots;
        threads[i].next = 0;
        memcpy(slots, function->slots, function->slot_count * sizeof *slots);
        memcpy(slots + SLOT_PARAMETERS, work->kernel.arguments,
               function->parameter_count * sizeof *slots);
        slots[SLOT_BLOCKS] = work->kernel.blocks;
        slots[SLOT_THREADS] = work->kernel.threads;
        slots[SLOT_BLOCK] = block;
        slots[SLOT_THREAD] = i;
    }
    for (enum stop stop = AT_BARRIER;;) {
        for (unsigned i = 0; i < work->kernel.threads && stop != SPINNING; i++)
            stop = run_thread(function, &threads[i]);
        if (stop != AT_BARRIER)
            return stop;
    }
}

/* One that spins starts over later, so it must spin before it stores anything. */
static bool attempt_kernel(const struct work *work)
{
    for (unsigned block = 0; block < work->kernel.blocks; block++) {
        if (run_block(work, block) != SPINNING)
            continue;
        if (block > 0 || work->kernel.blocks > RESIDENT_BLOCKS)
            fault("kernel %s spins too late, or fills the GPU", work->kernel.function->name);
        return false;
    }
    return true;
}

cuda_result cuLaunchKernel(cuda_function function, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared_size, cuda_stream stream, void **arguments, void **extra)
{
    ENTER_STREAM(stream);
    REQUIRE(function && function->context == stream->context, CUDA_ERROR_INVALID_HANDLE);
    REQUIRE(grid_x > 0 && block_x > 0 && block_x <= MOST_THREADS, CUDA_ERROR_INVALID_VALUE);
    REQUIRE(grid_y * grid_z * block_y * block_z == 1 && !shared_size && !extra,
            CUDA_ERROR_NOT_SUPPORTED);
    struct work work = {attempt_kernel, .kernel = {function, grid_x, block_x, {0}}};
    for (int i = 0; i < function->parameter_count; i++)
        memcpy(&work.kernel.arguments[i], arguments[i], function->parameter_sizes[i]);
    return stream_submit(stream, work);
}
