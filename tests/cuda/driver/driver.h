/*
 * A stand-in for libcuda.so.1 that runs on the CPU. Where the real driver may refuse, block or
 * reorder, this one does. What would be a fault on a GPU aborts the process with a message.
 *
 *   TEST_CUDA_DEVICES   the devices' compute modes, such as "default,prohibited,exclusive,
 *                       exclusive_process"; one default device if unset, and none if empty
 *   TEST_CUDA_MPS=1     exclusive devices can be shared
 *   TEST_CUDA_IPC=0     no IPC handle can be opened
 *   TEST_CUDA_SEED      seeds the streams' delays, and the order of a graph's branches
 *
 * CUDA_VISIBLE_DEVICES takes ordinals. With CUDA_DEVICE_MAX_CONNECTIONS=1 a context's streams share
 * one queue, so that a waiting stream holds up the others.
 */
#pragma once

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "../abi.h"
#include "base/compiler.h"

#define PROTOTYPE(name, ...) cuda_result name(__VA_ARGS__);
ALL_FUNCTIONS(PROTOTYPE)
cuda_lookup cuGetProcAddress_v2;

#pragma GCC visibility push(hidden)

/* GCC 12's LeakSanitizer can crash on thread-local storage that is allocated after a dlopen(). */
#define PER_THREAD thread_local __attribute__((tls_model("initial-exec")))

/* entry.c: what every call has in common. One lock guards all state, and running work holds it. */

extern pthread_mutex_t driver_lock;
extern bool initialized;

#define REQUIRE(condition, error) \
    do {                          \
        if (!(condition))         \
            return error;         \
    } while (0)

#define TRY(call)                     \
    do {                              \
        cuda_result result_ = (call); \
        REQUIRE(!result_, result_);   \
    } while (0)

/* Holds the lock until the function returns. */
#define ENTER()                                                                            \
    __attribute__((cleanup(unlock), unused)) int lock_ = pthread_mutex_lock(&driver_lock); \
    REQUIRE(initialized, CUDA_ERROR_NOT_INITIALIZED)
void unlock(const int *unused);

[[noreturn]] PRINTF_LIKE(1) void fault(const char *format, ...);
long setting(const char *name, long by_default);
unsigned long long new_id(void);

/* `array` with room for `count` items. */
__attribute__((returns_nonnull)) void *resized(void *array, size_t count, size_t size);
#define NEW(type, ...) \
    ((type *)memcpy(resized(NULL, 1, sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))

/* device.c. A device has its primary context alone, so the two are one object. */

struct CUctx_st {
    int ordinal;
    int physical;
    int mode;
    int refs;
    int claim; /* a descriptor that keeps other processes off an exclusive device, or -1 */
    cuda_stream legacy_stream;
};

cuda_context current_context(void);

#define ENTER_CONTEXT() \
    ENTER();            \
    REQUIRE(current_context(), CUDA_ERROR_INVALID_CONTEXT)

/* memory.c */

/* Where the CPU finds these bytes, or NULL unless kernels of `context` can reach them all. */
char *memory_reach(cuda_context context, cuda_address address, size_t size);

/* Likewise for a copy, which also reaches other devices and pageable memory. */
char *memory_reach_to_copy(cuda_address address, size_t size);
bool memory_is_pageable(cuda_address address);
bool memory_is_managed(cuda_address address);

/* queue.c: threads that do work in order. */

#define MOST_ARGUMENTS 8

/* Reached once the queue has done that much work. A zeroed one always is. */
struct mark {
    struct queue *queue;
    uint64_t count;
};

/* Holds every argument by value, which is how a graph freezes them. */
struct work {
    bool (*attempt)(const struct work *work); /* false if it must wait */
    cuda_context context;
    union {
        struct {
            cuda_address to, from;
            size_t size;
        } copy;
        struct {
            cuda_address address;
            size_t count;
            uint32_t value;
            unsigned comparison;
        } words;
        struct {
            cuda_function function;
            unsigned blocks, threads;
            uint64_t arguments[MOST_ARGUMENTS];
        } kernel;
        struct {
            cuda_callback *function;
            void *data;
        } call;
        struct {
            cuda_graph graph;
            bool *done; /* for each node */
        } launch;
        struct mark mark;
    };
};

struct queue *queue_open(cuda_context context);
void queue_close(struct queue *queue);
struct mark queue_add(struct queue *queue, struct work work);
struct work work_awaiting(struct mark mark);
struct work work_calling(cuda_callback *function, void *data);
bool mark_is_reached(struct mark mark);

/* These let go of the lock meanwhile. */
void mark_await(struct mark mark);
void queues_drain(cuda_context context);
void dawdle(void);

bool one_time_in(int times);

/* stream.c */

#define NO_NODE (-1)

struct CUstream_st {
    cuda_stream next;
    unsigned long long id;
    cuda_context context;
    bool blocking; /* it takes turns with the legacy stream */
    struct queue *queue;
    struct mark last;
    struct capture *capture;
    int last_node; /* in the capture */
};

struct CUevent_st {
    cuda_context context;
    struct mark mark;
    unsigned long long capture_id; /* if it was last recorded in a capture */
    int node;
};

extern cuda_stream streams;

/* Checks the handle, and replaces a default stream's with the stream itself. */
cuda_result stream_resolve(cuda_stream *stream);

#define ENTER_STREAM(stream) \
    ENTER();                 \
    TRY(stream_resolve(&(stream)))

/* Enqueues or captures. */
cuda_result stream_submit(cuda_stream stream, struct work work);

/* capture.c */

/* For calls that a capture's mode may forbid. A refusal spoils that capture. */
cuda_result capture_permit_unsafe_call(void);

/* Spoils the stream's capture, and returns `error`. */
cuda_result capture_spoil(cuda_stream stream, cuda_result error);
cuda_result capture_work(cuda_stream stream, struct work work);
cuda_result capture_record(cuda_stream stream, cuda_event event);
cuda_result capture_wait(cuda_stream stream, cuda_event event);

/* graph.c */

cuda_graph graph_new(void);
void graph_release(cuda_graph graph);

/* Adds a node after up to two others, and returns it. With zeroed work it only joins them. */
int graph_add(cuda_graph graph, struct work work, int after, int also_after);
bool graph_ends_in(cuda_graph graph, int node);

#pragma GCC visibility pop
