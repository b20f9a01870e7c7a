#include "base/handle.h"

#include "base/memory.h"

struct handle_table handle_table;

static void create_table(void)
{
    handle_table.capacity = 2 * HANDLE_PREDEFINED_COUNT;
    handle_table.slots = memory_zeroed(handle_table.capacity, sizeof(struct handle_slot));
    handle_table.count = HANDLE_PREDEFINED_COUNT;
}

void handle_add_unused_slot(void)
{
    if (!handle_table.slots)
        create_table();
    handle_table.slots = memory_grow(handle_table.slots, &handle_table.capacity,
                                     handle_table.count + 1, sizeof(struct handle_slot));
    handle_table.first_unused = (uint32_t)handle_table.count++;
    handle_table.slots[handle_table.first_unused] = (struct handle_slot){.generation = 1};
}

void handle_open_predefined(const void *handle, enum handle_kind kind, void *object)
{
    if (!handle_table.slots)
        create_table();
    handle_table.slots[(uintptr_t)handle] = (struct handle_slot){.kind = kind, .object = object};
}

void handle_retire_all_but(unsigned kinds)
{
    for (size_t index = HANDLE_PREDEFINED_COUNT; index < handle_table.count; index++)
        if (!(kinds >> handle_table.slots[index].kind & 1))
            handle_table.slots[index].kind = HANDLE_UNUSED;
}

void *handle_next(const void *previous, enum handle_kind kind)
{
    for (uint32_t index = (uint32_t)(uintptr_t)previous + 1; index < handle_table.count; index++)
        if (handle_table.slots[index].kind == kind)
            return handle_at(index);
    return NULL;
}

static bool is_allocated(uint32_t index)
{
    return index >= HANDLE_PREDEFINED_COUNT && index < handle_table.count;
}

bool handle_was_closed(const void *handle)
{
    uint32_t index = (uint32_t)(uintptr_t)handle;
    uint32_t generation = (uintptr_t)handle >> 32;
    return is_allocated(index) && generation && generation < handle_table.slots[index].generation;
}

int handle_to_int(const void *handle)
{
    return (int)(uint32_t)(uintptr_t)handle;
}

void *handle_from_int(int index)
{
    return is_allocated(index) ? handle_at(index) : (void *)(intptr_t)index;
}
