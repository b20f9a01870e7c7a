#include "datatype/array.h"

/* Of a row of `size` items, the `count` from `first` on. The extent is that of the whole row. */
static struct shape array_section(struct shape item, int64_t size, int64_t first, int64_t count)
{
    int64_t extent = shape_extent(&item);
    return shape_resize(shape_shift(shape_contiguous(item, count), first, extent), 0, size, extent);
}

/* The share of one `owner` when a row is dealt out to `owners`, `block` items at a time. */
static struct shape array_share(struct shape item, int64_t size, int64_t block, int owner,
                                int owners)
{
    int64_t extent = shape_extent(&item);
    int64_t whole_blocks = size / block;
    int64_t mine = whole_blocks / owners + (owner < whole_blocks % owners);
    struct shape_list list = {0};
    if (mine) {
        struct shape blocks = shape_contiguous(shape_retain(item), block);
        blocks = shape_repeat(blocks, mine, mine > 1 ? block * owners : 0, extent);
        shape_list_add(&list, shape_shift(blocks, block * owner, extent));
    }
    struct shape last = shape_contiguous(item, whole_blocks % owners == owner ? size % block : 0);
    shape_list_add(&list, shape_shift(last, whole_blocks * block, extent));
    return shape_resize(shape_list_finish(&list), 0, size, extent);
}

/* The dimension that is `step`th from the one that varies fastest. */
static int dimension_at(int step, int ndims, int order)
{
    return order == MPI_ORDER_C ? ndims - 1 - step : step;
}

struct shape array_subarray(struct shape item, int ndims, int order, struct numbers sizes,
                            struct numbers subsizes, struct numbers starts)
{
    for (int step = 0; step < ndims; step++) {
        int i = dimension_at(step, ndims, order);
        item = array_section(item, numbers_at(sizes, i), numbers_at(starts, i),
                             numbers_at(subsizes, i));
    }
    return item;
}

int64_t array_least_block(int64_t gsize, int distrib, int psize)
{
    if (distrib == MPI_DISTRIBUTE_NONE)
        return gsize;
    return distrib == MPI_DISTRIBUTE_BLOCK ? (gsize - 1) / psize + 1 : 1;
}

struct shape array_darray(struct shape item, int ndims, int order, const struct distribution *how,
                          int rank)
{
    for (int step = 0; step < ndims; step++) {
        int i = dimension_at(step, ndims, order);
        int place = rank; /* the grid of processes is in C order, whatever the array's */
        for (int later = ndims - 1; later > i; later--)
            place /= (int)numbers_at(how->psizes, later);
        int64_t gsize = numbers_at(how->gsizes, i);
        int64_t block = numbers_at(how->dargs, i);
        int distrib = (int)numbers_at(how->distribs, i);
        int psize = (int)numbers_at(how->psizes, i);
        if (distrib == MPI_DISTRIBUTE_NONE || block == MPI_DISTRIBUTE_DFLT_DARG)
            block = array_least_block(gsize, distrib, psize);
        item = array_share(item, gsize, block, place % psize, psize);
    }
    return item;
}
