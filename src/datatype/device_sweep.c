#include "datatype/device_sweep.h"

#include <search.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cuda/constant.h"
#include "cuda/kernels.h"

struct device_layout {
    uint64_t spacings; /* every size, stride and offset within one item, or-ed together */
    struct cuda_constant *copies;
};

/* A layout on its way to becoming an array of records. */
struct flat_layout {
    struct cuda_record *records;
    size_t count, capacity;
    uint64_t spacings;
    void *visits; /* a search tree, so that a node that many entries share is stored once */
};

struct visit {
    const struct layout_node *node;
    int64_t first_part;
};

static int compare_visits(const void *first, const void *second)
{
    uintptr_t a = (uintptr_t)((const struct visit *)first)->node;
    uintptr_t b = (uintptr_t)((const struct visit *)second)->node;
    return ORDER(a, b);
}

static int64_t add_records(struct flat_layout *flat, int64_t count)
{
    flat->count += count;
    flat->records = memory_grow(flat->records, &flat->capacity, flat->count, sizeof *flat->records);
    return (int64_t)flat->count - count;
}

static void flatten(struct flat_layout *flat, int64_t index, struct layout_entry entry);

/* Returns the index of the first. */
static int64_t flatten_parts(struct flat_layout *flat, const struct layout_node *node,
                             int64_t count)
{
    struct visit visit = {.node = node};
    struct visit **earlier = tfind(&visit, &flat->visits, compare_visits);
    if (earlier)
        return (*earlier)->first_part;

    visit.first_part = add_records(flat, count);
    for (int64_t i = 0; i < count; i++) {
        struct layout_entry part =
            node->entries ? node->entries[i] : (struct layout_entry){node->item, 0};
        flatten(flat, visit.first_part + i, part);
        flat->spacings |= part.layout.offset;
    }
    if (!tsearch(memory_copy(&visit, 1, sizeof visit), &flat->visits, compare_visits))
        error_fatal("out of memory while describing a datatype to the GPU");
    return visit.first_part;
}

static void flatten(struct flat_layout *flat, int64_t index, struct layout_entry entry)
{
    const struct layout_node *node = entry.layout.node;
    struct cuda_record record = {entry.layout.offset, entry.layout.size, .start = entry.start};
    if (node) {
        record.part_count = node->entries ? node->count : 1;
        record.first_part = flatten_parts(flat, node, record.part_count);
        record.stride = node->stride;
    }
    flat->records[index] = record;
    flat->spacings |= record.size | record.stride;
}

/* The first record is the buffer itself: a dimension over the type, of any length. */
static int add_copy(struct datatype *type, const struct cuda_scope *scope)
{
    struct flat_layout flat = {0};
    add_records(&flat, 2);
    flat.records[0] =
        (struct cuda_record){.first_part = 1, .part_count = 1, .stride = type->extent};
    flatten(&flat, 1, (struct layout_entry){type->shape.layout, 0});
    tdestroy(flat.visits, free);

    type->on_device->spacings = flat.spacings;
    int error = cuda_constant_add(&type->on_device->copies, scope, flat.records,
                                  flat.count * sizeof *flat.records);
    free(flat.records);
    return error;
}

static int records_of(struct datatype *type, const struct cuda_scope *scope,
                      struct cuda_constant **records)
{
    if (!type->on_device)
        type->on_device = memory_zeroed(1, sizeof *type->on_device);
    *records = cuda_constant_find(type->on_device->copies, scope);
    if (*records)
        return MPI_SUCCESS;
    int error = add_copy(type, scope);
    *records = type->on_device->copies;
    return error;
}

void device_layout_release(struct device_layout *layout)
{
    if (layout)
        cuda_constants_release(layout->copies);
    free(layout);
}

/* The widest move that is aligned on both sides, and never crosses the end of a block. */
static int64_t widest_move(const struct buffer *buffer, int64_t from, int64_t length, void *packed)
{
    uint64_t spacings = buffer->type->on_device->spacings | (uintptr_t)buffer_start(buffer) |
                        (buffer->count > 1 ? buffer->type->extent : 0) | from | length |
                        (uintptr_t)packed;
    return cuda_widest_move(spacings);
}

static int launch_sweep(const struct cuda_scope *scope, const struct buffer *buffer, int64_t from,
                        int64_t length, void *packed, enum sweep_direction direction,
                        cuda_stream stream)
{
    struct cuda_constant *records;
    int error = records_of(buffer->type, scope, &records);
    if (error)
        return error;
    int64_t width = widest_move(buffer, from, length, packed);
    struct cuda_arguments arguments = {{cuda_constant_address(records), (uintptr_t)buffer->base,
                                        from, width, (uintptr_t)packed, direction == SWEEP_UNPACK}};
    error = cuda_kernel_launch(scope, CUDA_SWEEP, length / width, arguments, stream);
    return error ? error : cuda_constant_keep_for(records, stream);
}

int device_sweep(const struct buffer *buffer, int64_t from, int64_t length, void *packed,
                 enum sweep_direction direction, cuda_stream stream)
{
    if (length <= 0)
        return MPI_SUCCESS;
    struct cuda_scope scope;
    int error = cuda_enter_stream(stream, &scope);
    if (error)
        return error;
    cuda_address memory = (uintptr_t)buffer_start(buffer) + from;
    if (!buffer_is_dense(buffer))
        error = launch_sweep(&scope, buffer, from, length, packed, direction, stream);
    else if (direction == SWEEP_PACK)
        error = CUDA_CALL(cuMemcpyAsync, (uintptr_t)packed, memory, length, stream);
    else
        error = CUDA_CALL(cuMemcpyAsync, memory, (uintptr_t)packed, length, stream);
    cuda_leave(&scope);
    return error;
}

int device_prepare(cuda_stream stream)
{
    struct cuda_scope scope;
    int error = cuda_enter_stream(stream, &scope);
    if (error)
        return error;
    error = cuda_kernels_load(&scope);
    if (!error)
        error = cuda_constants_reserve(&scope);
    cuda_leave(&scope);
    return error;
}
