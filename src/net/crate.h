/*
 * A crate is to GPU memory what a parcel (net/parcel.h) is to the host's. The sender packs a large
 * message into device memory of the library's, UCX matches a voucher for it, and the receiver
 * unpacks it through CUDA IPC. It takes any datatype and any allocator's memory, on any UCX.
 *
 * Mapping the program's own buffer would save one copy, but keep that memory after it was freed.
 */
#pragma once

#include "net/net.h"

#define CRATES_PER_RANK 64
#define CRATE_SIZE_BITS 40

struct crate;

void crates_open(void);

/* A crate with the note and the buffer of `op`, for the local rank `peer`. NULL if none will do. */
struct crate *crate_fill(const struct net_op *op, int note_size, int peer);

/* The same on every rank of the host. */
uint32_t crate_number(const struct crate *crate);
struct crate *crate_with_number(uint32_t number);

/* Tells the ranks that have asked whether this one can map their crates. `buffer` is on a GPU. */
void crates_answer(const struct buffer *buffer);

/*
 * As parcel_empty(), but the GPU may not be done yet. The ticket of `op` then has the crate, to let
 * go of when it is.
 */
void crate_empty(struct crate *crate, const struct net_op *op, int note_size, int64_t size);
void crate_let_go(struct crate *crate);

/* Frees the buffer of a message to the rank itself for other uses. False if it has been received.
 */
bool crate_keep_copy(struct crate *crate);

/*
 * Once its voucher is matched. False until the receiver has let go; after that the program may even
 * destroy the crate's context.
 */
bool crate_take_back(struct crate *crate);
