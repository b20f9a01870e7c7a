/* Random layouts against the simplest model: a list of the offset of every byte. */
#include "datatype/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "datatype/shape.h"
#include "suites.h"

struct sample {
    struct shape shape;
    int64_t *offsets;
    int64_t size;
};

static int below(int bound)
{
    return (int)(random() % bound);
}

static void append(struct sample *to, const struct sample *from, int64_t shift)
{
    int64_t *grown = realloc(to->offsets, (to->size + from->size + 1) * sizeof *grown);
    if (!grown)
        abort();
    to->offsets = grown;
    for (int64_t i = 0; i < from->size; i++)
        to->offsets[to->size++] = from->offsets[i] + shift;
}

/* No two bytes overlap, so that unpacking has one right answer. */
static struct sample random_sample(int depth)
{
    struct sample made = {0};
    if (depth == 0) {
        made.shape = shape_basic(1 + below(below(3) ? 9 : 150), 1);
        for (int64_t byte = 0; byte < made.shape.layout.size; byte++)
            append(&made, &(struct sample){.offsets = &byte, .size = 1}, 0);
    } else if (below(2)) {
        struct sample item = random_sample(depth - 1);
        int count = item.size < 300 && below(3) == 0 ? below(150) : below(5);
        int64_t stride = (shape_extent(&item.shape) + below(2) * below(9)) * (below(5) ? 1 : -1);
        made.shape = shape_repeat(item.shape, count, stride, 1);
        for (int i = 0; i < count; i++)
            append(&made, &item, i * stride);
        free(item.offsets);
    } else {
        struct shape_list list = {0};
        for (int count = 1 + below(4); count--;) {
            struct sample entry = random_sample(below(depth));
            int64_t shift = below(3) ? list.sum.upper.at + below(2) * 3 - entry.shape.lower.at
                                     : list.sum.lower.at - entry.shape.upper.at;
            shape_list_add(&list, shape_shift(entry.shape, shift, 1));
            append(&made, &entry, shift);
            free(entry.offsets);
        }
        made.shape = shape_list_finish(&list);
    }
    return made;
}

static void check_range(const struct sample *sample, int items, int64_t from, int64_t length)
{
    int64_t extent = shape_extent(&sample->shape);
    int64_t room = items * extent;
    char *memory = malloc(room), *wanted = calloc(room, 1), *packed = malloc(length + 1);
    uintptr_t origin = (uintptr_t)memory - sample->shape.lower.at;
    for (int64_t i = 0; i < room; i++)
        memory[i] = (char)(1 + i % 113);

    packed[length] = '!';
    sweep(&sample->shape.layout, origin, extent, from, length, packed, SWEEP_PACK);
    bool right = packed[length] == '!';
    for (int64_t byte = from; byte < from + length; byte++) {
        int64_t place = byte / sample->size * extent + sample->offsets[byte % sample->size] -
                        sample->shape.lower.at;
        right &= packed[byte - from] == memory[place];
        wanted[place] = memory[place];
    }
    memset(memory, 0, room);
    sweep(&sample->shape.layout, origin, extent, from, length, packed, SWEEP_UNPACK);
    right &= memcmp(memory, wanted, room) == 0;
    free(memory);
    free(wanted);
    free(packed);
    ck_assert(right);
}

START_TEST(any_range_of_any_layout_matches_the_model)
{
    srandom(_i);
    for (int trial = 0; trial < 300; trial++) {
        struct sample sample = random_sample(1 + below(4));
        ck_assert_int_eq(sample.shape.layout.size, sample.size);
        int items = sample.size < 100 ? 1 + below(200) : 1 + below(3);
        int total = (int)(items * sample.size);
        for (int range = 0; total && range < 4; range++) {
            int from = range ? below(total) : 0;
            check_range(&sample, items, from, range ? below(total - from + 1) : total);
        }
        shape_release(sample.shape);
        free(sample.offsets);
    }
}
END_TEST

START_TEST(adjacent_and_regular_parts_merge)
{
    struct shape rows = shape_repeat(shape_contiguous(shape_basic(8, 8), 10), 5, 80, 1);
    ck_assert_ptr_null(rows.layout.node);

    struct shape_list list = {0};
    for (int i = 0; i < 100; i++)
        shape_list_add(&list, shape_shift(shape_basic(4, 4), i, 12));
    struct shape grid = shape_repeat(shape_list_finish(&list), 7, 1200, 1);
    ck_assert(!grid.layout.node->entries && !grid.layout.node->item.node);
    ck_assert_int_eq(grid.layout.node->count, 700);
    shape_release(grid);
}
END_TEST

void add_sweep_tests(TCase *tests)
{
    tcase_add_loop_test(tests, any_range_of_any_layout_matches_the_model, 1, 9);
    tcase_add_test(tests, adjacent_and_regular_parts_merge);
}
