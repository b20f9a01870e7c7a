/*
 * A second UCX worker, for a helper thread that moves plain bytes while the program is outside MPI.
 * Between opening and closing, only that thread calls here.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* It must stay in place while it is pending. */
struct side_op {
    bool pending;
    void *request;
};

/* Returns the worker's address, and does nothing else if it is open already. */
const void *side_open(size_t *address_size);
void side_close(void);

/* `address` is that of the side worker of `rank`. */
void side_send(struct side_op *op, int rank, const void *address, uint64_t tag, const void *data,
               size_t size, bool synchronous);
void side_receive(struct side_op *op, uint64_t tag, void *data, size_t size);
void side_cancel(struct side_op *op);

/* Returns whether anything happened. */
bool side_progress(void);
