#include "datatype/array.h"

struct shape array_section(struct shape item, int64_t size, int64_t first, int64_t count)
{
    int64_t extent = shape_extent(&item);
    return shape_resize(shape_shift(shape_contiguous(item, count), first, extent), 0, size, extent);
}

struct shape array_share(struct shape item, int64_t size, int64_t block, int owner, int owners)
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
