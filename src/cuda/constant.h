/*
 * Data that kernels read and nobody changes, with a copy in each context that needs one.
 *
 * Nothing here waits for the program's streams. Freeing GPU memory would, so it is never freed: a
 * released copy is used again once no stream or graph can read it.
 */
#pragma once

#include "cuda/context.h"

/* One context's copy, and through it the other contexts' copies of the same data. */
struct cuda_constant;

/* Sets aside room in the scope's context, so that the first constants need no allocation. */
int cuda_constants_reserve(const struct cuda_scope *scope);

/* The copy for the scope's context, or NULL. */
struct cuda_constant *cuda_constant_find(struct cuda_constant *copies,
                                         const struct cuda_scope *scope);

/* Makes that copy, and puts it first among `*copies`. It is never part of a capture. */
int cuda_constant_add(struct cuda_constant **copies, const struct cuda_scope *scope,
                      const void *data, size_t size);

/* These two are called within the copy's scope, before and after enqueuing a kernel that reads it.
 */
cuda_address cuda_constant_address(struct cuda_constant *constant);
int cuda_constant_keep_for(struct cuda_constant *constant, cuda_stream stream);

/* Does not call CUDA. */
void cuda_constants_release(struct cuda_constant *copies);
