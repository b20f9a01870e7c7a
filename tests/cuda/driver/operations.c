/* The work that streams take. Addresses are followed when it runs, so a stale one is caught. */
#include <stdatomic.h>

#include "driver.h"

static bool attempt_copy(const struct work *work)
{
    char *to = memory_reach_to_copy(work->copy.to, work->copy.size);
    const char *from = memory_reach_to_copy(work->copy.from, work->copy.size);
    if (!to || !from)
        fault("a copy's memory has changed since it was enqueued");
    memmove(to, from, work->copy.size);
    return true;
}

cuda_result cuMemcpyAsync(cuda_address to, cuda_address from, size_t size, cuda_stream stream)
{
    ENTER_STREAM(stream);
    if (size == 0)
        return CUDA_SUCCESS;
    REQUIRE(memory_reach_to_copy(to, size) && memory_reach_to_copy(from, size),
            CUDA_ERROR_INVALID_VALUE);
    TRY(stream_submit(stream, (struct work){attempt_copy, .copy = {to, from, size}}));
    if (!stream->capture && (memory_is_pageable(to) || memory_is_pageable(from)))
        mark_await(stream->last);
    return CUDA_SUCCESS;
}

static _Atomic uint32_t *reach_words(cuda_context context, const struct work *work)
{
    size_t size = work->words.count * sizeof(uint32_t);
    return (_Atomic uint32_t *)memory_reach(context, work->words.address, size);
}

static _Atomic uint32_t *words_of(const struct work *work)
{
    _Atomic uint32_t *words = reach_words(work->context, work);
    if (!words)
        fault("a stream uses address %#llx, which has been freed", work->words.address);
    return words;
}

static bool attempt_fill(const struct work *work)
{
    _Atomic uint32_t *words = words_of(work);
    for (size_t i = 0; i < work->words.count; i++)
        atomic_store_explicit(&words[i], work->words.value, memory_order_release);
    return true;
}

static bool attempt_wait(const struct work *work)
{
    int32_t excess = (int32_t)(*words_of(work) - work->words.value);
    return work->words.comparison == CU_STREAM_WAIT_VALUE_EQ ? excess == 0 : excess >= 0;
}

static cuda_result submit_words(cuda_stream stream, struct work work, bool may_be_managed)
{
    ENTER_STREAM(stream);
    if (work.words.count == 0)
        return CUDA_SUCCESS;
    REQUIRE(work.words.address % sizeof(uint32_t) == 0 && reach_words(stream->context, &work) &&
                (may_be_managed || !memory_is_managed(work.words.address)),
            CUDA_ERROR_INVALID_VALUE);
    return stream_submit(stream, work);
}

cuda_result cuMemsetD32Async(cuda_address to, unsigned value, size_t count, cuda_stream stream)
{
    return submit_words(stream, (struct work){attempt_fill, .words = {to, count, value, 0}}, true);
}

cuda_result cuStreamWriteValue32(cuda_stream stream, cuda_address address, uint32_t value,
                                 unsigned flags)
{
    REQUIRE(flags == CU_STREAM_WRITE_VALUE_DEFAULT, CUDA_ERROR_NOT_SUPPORTED);
    return submit_words(stream, (struct work){attempt_fill, .words = {address, 1, value, 0}},
                        false);
}

cuda_result cuStreamWaitValue32(cuda_stream stream, cuda_address address, uint32_t value,
                                unsigned flags)
{
    REQUIRE(flags <= CU_STREAM_WAIT_VALUE_EQ, CUDA_ERROR_NOT_SUPPORTED);
    struct work work = {attempt_wait, .words = {address, 1, value, flags}};
    return submit_words(stream, work, false);
}

cuda_result cuLaunchHostFunc(cuda_stream stream, cuda_callback *function, void *data)
{
    ENTER_STREAM(stream);
    return stream_submit(stream, work_calling(function, data));
}
