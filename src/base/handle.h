/*
 * The table behind every MPI handle. A handle is a slot's generation (upper 32 bits) and index
 * (lower 32), never an address, so that a stale, mistyped or uninitialized one is found out without
 * being followed. The ABI's predefined handles are the first slots, at generation 0.
 */
#pragma once

#include <stdint.h>

#include "base/site.h"

#define HANDLE_PREDEFINED_COUNT 4096

enum handle_kind {
    HANDLE_UNUSED,
    HANDLE_COMM,
    HANDLE_DATATYPE,
    HANDLE_ERRHANDLER,
    HANDLE_FILE,
    HANDLE_GROUP,
    HANDLE_INFO,
    HANDLE_KEYVAL,
    HANDLE_MESSAGE,
    HANDLE_OP,
    HANDLE_REQUEST,
    HANDLE_SESSION,
    HANDLE_STREAM,
    HANDLE_WIN,
};

struct handle_slot {
    uint32_t generation;
    enum handle_kind kind;
    union {
        void *object;
        uint32_t next_unused;
    };
    struct site origin; /* the call that made it */
};

extern struct handle_table {
    struct handle_slot *slots;
    size_t count;
    size_t capacity;
    uint32_t first_unused; /* 0 if there is none */
} handle_table;

/* NULL unless `handle` names a live object of this kind. */
static inline void *handle_find(const void *handle, enum handle_kind kind)
{
    uint32_t index = (uint32_t)(uintptr_t)handle;
    if (unlikely(index >= handle_table.count))
        return NULL;
    const struct handle_slot *slot = &handle_table.slots[index];
    if (unlikely(slot->kind != kind || slot->generation != (uintptr_t)handle >> 32))
        return NULL;
    return slot->object;
}

/* For a handle that is known to be good. */
static inline void *handle_object(const void *handle)
{
    return handle_table.slots[(uint32_t)(uintptr_t)handle].object;
}

static inline struct site handle_origin(const void *handle)
{
    return handle_table.slots[(uint32_t)(uintptr_t)handle].origin;
}

static inline bool handle_is_predefined(const void *handle)
{
    return (uintptr_t)handle < HANDLE_PREDEFINED_COUNT;
}

static inline void *handle_at(uint32_t index)
{
    return (void *)((uintptr_t)handle_table.slots[index].generation << 32 | index);
}

COLD void handle_add_unused_slot(void);

static inline void *handle_open(enum handle_kind kind, void *object)
{
    if (unlikely(!handle_table.first_unused))
        handle_add_unused_slot();
    uint32_t index = handle_table.first_unused;
    struct handle_slot *slot = &handle_table.slots[index];
    handle_table.first_unused = slot->next_unused;
    slot->kind = kind;
    slot->object = object;
    slot->origin = site_now;
    return handle_at(index);
}

void handle_open_predefined(const void *handle, enum handle_kind kind, void *object);

static inline void handle_close(const void *handle)
{
    uint32_t index = (uint32_t)(uintptr_t)handle;
    struct handle_slot *slot = &handle_table.slots[index];
    slot->kind = HANDLE_UNUSED;
    if (unlikely(handle_is_predefined(handle)))
        return;
    slot->generation++;
    slot->next_unused = handle_table.first_unused;
    handle_table.first_unused = index;
}

/*
 * Invalidates the handles of every kind whose bit is not in `kinds`. The table still points to
 * their objects, so a leak checker does not blame us for what the program never freed.
 */
void handle_retire_all_but(unsigned kinds);

/* The live handle of this kind that comes after `previous`. NULL begins and ends the list. */
void *handle_next(const void *previous, enum handle_kind kind);

/* Whether `handle` once named an object that is gone now. */
bool handle_was_closed(const void *handle);

/* A handle as an int, which omits the generation, and back. */
int handle_to_int(const void *handle);
void *handle_from_int(int index);
