#include "stream/port.h"

#include "cuda/kernels.h"
#include "datatype/device_sweep.h"

/* So few blocks may spin on a flag and leave any GPU room for the kernel that will set it. */
#define MOST_SPINNING_BLOCKS 16

/*
 * One graph node in place of three. It is only for a private port: a kernel that spun for another
 * process on the same GPU would use up a whole time slice first.
 */
static int pass_by_kernel(const struct cuda_scope *scope, const struct port *port,
                          enum port_end end, char *memory, cuda_stream stream)
{
    uint64_t to = (uintptr_t)(end == PORT_FILLING ? port->data : memory);
    uint64_t from = (uintptr_t)(end == PORT_FILLING ? memory : port->data);
    uint64_t flag = (uintptr_t)port->flag;
    uint64_t turn = port_turn(port, end);
    int64_t width = cuda_widest_move(to | from | port->size);
    int64_t items = port->size / width;
    bool waits_apart = items > MOST_SPINNING_BLOCKS * CUDA_BLOCK_THREADS && !port->follows_filling;
    int error = MPI_SUCCESS;
    if (waits_apart)
        error = cuda_kernel_launch(scope, CUDA_COPY, 0,
                                   (struct cuda_arguments){{0, 0, 0, flag, turn}}, stream);
    struct cuda_arguments copy = {
        {to, from, width, waits_apart ? 0 : flag, turn, flag, port_after(port, end)}};
    return error ? error : cuda_kernel_launch(scope, CUDA_COPY, items, copy, stream);
}

int port_enqueue_pass(const struct cuda_scope *scope, const struct port *port, enum port_end end,
                      const struct buffer *buffer, cuda_stream stream)
{
    if (port->is_private && buffer->gpu == scope->context && buffer_is_dense(buffer))
        return pass_by_kernel(scope, port, end, buffer_start(buffer), stream);
    int error = port_enqueue_wait(port, end, stream);
    if (!error)
        error = device_sweep(buffer, 0, port->size, port->data,
                             end == PORT_FILLING ? SWEEP_PACK : SWEEP_UNPACK, stream);
    return error ? error : port_enqueue_finish(port, end, stream);
}
