/* Cartesian topologies. */
#include "api/construction.h"
#include "construct/dims.h"

static const struct topology *arg_grid(struct call *call, MPI_Comm comm)
{
    return arg_topology(call, comm, MPI_CART);
}

/* Returns the number of places in the grid. */
static int arg_shape(struct call *call, const struct comm *comm, int ndims, const int dims[],
                     const int periods[])
{
    arg_not_negative(call, "ndims", ndims, MPI_ERR_DIMS);
    ARG_ARRAY(call, dims, ndims);
    ARG_ARRAY(call, periods, ndims);
    int64_t size = 1;
    for (int i = 0; i < ndims && call_ok(call); i++) {
        REQUIRE(call, dims[i] > 0, MPI_ERR_DIMS, "dims[%d] = %d is not positive", i, dims[i]);
        size = MIN(size, INT_MAX + 1L) * dims[i];
    }
    REQUIRE(call, size <= comm->size, MPI_ERR_ARG,
            "dims make a grid of %" PRId64 " ranks, but %s has only %d", size, comm_label(comm),
            comm->size);
    return call_ok(call) ? (int)size : 0;
}

static void report_coordinates(struct call *call, const struct topology *grid, int rank,
                               int maxdims, int coords[])
{
    REQUIRE(call, maxdims >= grid->cart.ndims, MPI_ERR_ARG,
            "maxdims = %d, but the grid has %d dimensions", maxdims, grid->cart.ndims);
    if (call_ok(call))
        ARG_ARRAY(call, coords, grid->cart.ndims);
    for (int i = 0; call_ok(call) && i < grid->cart.ndims; i++)
        coords[i] = topology_cart_coordinate(grid, rank, i);
}

API(MPI_Dims_create)(int nnodes, int ndims, int dims[])
{
    struct call call = CALL;
    REQUIRE(&call, nnodes > 0, MPI_ERR_DIMS, "nnodes = %d is not positive", nnodes);
    arg_not_negative(&call, "ndims", ndims, MPI_ERR_DIMS);
    ARG_ARRAY(&call, dims, ndims);
    int rest = nnodes;
    bool any_free = false;
    for (int i = 0; i < ndims && call_ok(&call); i++) {
        any_free |= dims[i] == 0;
        REQUIRE(&call, dims[i] >= 0 && rest % MAX(dims[i], 1) == 0, MPI_ERR_DIMS,
                "dims[%d] = %d does not fit nnodes = %d; set those to be chosen to 0", i, dims[i],
                nnodes);
        rest /= MAX(dims[i], 1);
    }
    REQUIRE(&call, any_free || rest == 1, MPI_ERR_DIMS,
            "dims make %d ranks, not nnodes = %d; set those to be chosen to 0", nnodes / rest,
            nnodes);
    if (call_ok(&call))
        dims_fill(rest, ndims, dims);
    return call_end(&call);
}

API(MPI_Cart_create)(MPI_Comm comm_old, int ndims, const int dims[], const int periods[],
                     int reorder, MPI_Comm *comm_cart)
{
    (void)reorder;
    struct call call = CALL;
    struct comm *parent = ARG_INTRACOMM(&call, comm_old);
    arg_shape(&call, parent, ndims, dims, periods);
    ARG_POINTER(&call, comm_cart);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_cart(parent, ndims, dims, periods, &made);
    return call_end_with_comm(&call, made, comm_cart);
}

API(MPI_Cart_sub)(MPI_Comm comm, const int remain_dims[], MPI_Comm *newcomm)
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    ARG_ARRAY(&call, remain_dims, grid ? grid->cart.ndims : 0);
    ARG_POINTER(&call, newcomm);
    struct comm *made = NULL;
    if (call_ok(&call))
        call.error = construct_cart_sub(call.comm, remain_dims, &made);
    return call_end_with_comm(&call, made, newcomm);
}

API(MPI_Cart_map)(MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank)
{
    struct call call = CALL;
    const struct comm *parent = ARG_INTRACOMM(&call, comm);
    int size = arg_shape(&call, parent, ndims, dims, periods);
    CALL_REPORT(&call, newrank, parent->rank < size ? parent->rank : MPI_UNDEFINED);
    return call_end(&call);
}

API(MPI_Cartdim_get)(MPI_Comm comm, int *ndims)
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    CALL_REPORT(&call, ndims, grid->cart.ndims);
    return call_end(&call);
}

API(MPI_Cart_get)(MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[])
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    if (!call_ok(&call))
        return call_end(&call);
    ARG_ARRAY(&call, dims, grid->cart.ndims);
    ARG_ARRAY(&call, periods, grid->cart.ndims);
    report_coordinates(&call, grid, call.comm->rank, maxdims, coords);
    for (int i = 0; call_ok(&call) && i < grid->cart.ndims; i++) {
        dims[i] = grid->cart.dims[i];
        periods[i] = grid->cart.periods[i];
    }
    return call_end(&call);
}

API(MPI_Cart_coords)(MPI_Comm comm, int rank, int maxdims, int coords[])
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    ARG_RANK(&call, rank, call.comm);
    report_coordinates(&call, grid, rank, maxdims, coords);
    return call_end(&call);
}

API(MPI_Cart_rank)(MPI_Comm comm, const int coords[], int *rank)
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    ARG_ARRAY(&call, coords, grid ? grid->cart.ndims : 0);
    for (int i = 0; call_ok(&call) && i < grid->cart.ndims; i++)
        REQUIRE(&call, grid->cart.periods[i] || (coords[i] >= 0 && coords[i] < grid->cart.dims[i]),
                MPI_ERR_ARG, "coords[%d] = %d, but that dimension has size %d and is not periodic",
                i, coords[i], grid->cart.dims[i]);
    CALL_REPORT(&call, rank, topology_cart_rank(grid, coords));
    return call_end(&call);
}

API(MPI_Cart_shift)(MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest)
{
    struct call call = CALL;
    const struct topology *grid = arg_grid(&call, comm);
    REQUIRE(&call, direction >= 0 && direction < grid->cart.ndims, MPI_ERR_ARG,
            "direction = %d, but the grid has %d dimensions", direction, grid->cart.ndims);
    CALL_REPORT(&call, rank_source,
                topology_cart_neighbor(grid, call.comm->rank, direction, -(int64_t)disp));
    CALL_REPORT(&call, rank_dest, topology_cart_neighbor(grid, call.comm->rank, direction, disp));
    return call_end(&call);
}
