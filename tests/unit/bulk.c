#include "datatype/bulk.h"

#include "suites.h"

#define ROOM (40 * KIB)

static const int64_t sizes[] = {0, 1, 2048, 2049, 4096, 4159, 8191, 16384, 16385, 18433, 33333};
static alignas(CACHE_LINE) char source[ROOM], copied[ROOM], expected[ROOM];

static void fill(char *bytes, int seed)
{
    for (int i = 0; i < ROOM; i++)
        bytes[i] = (char)hash_bits(i + seed, 8);
}

START_TEST(copies_are_as_memmove)
{
    static const int places[] = {0, 1, 16, 63, 64, 2100, 4097};
    for (size_t to = 0; to < COUNT_OF(places); to++)
        for (size_t from = 0; from < COUNT_OF(places); from++) {
            fill(copied, 0);
            fill(expected, 0);
            bulk_copy(copied + places[to], copied + places[from], sizes[_i]);
            memmove(expected + places[to], expected + places[from], sizes[_i]);
            ck_assert_mem_eq(copied, expected, ROOM);
        }
}
END_TEST

START_TEST(every_habit_hands_over_just_the_bytes)
{
    static const struct bulk_habit habits[] = {{0, 0}, {0, 3}, {MIB, 0}, {MIB, 3}};
    fill(source, 1);
    for (size_t i = 0; i < COUNT_OF(habits); i++)
        for (int place = 0; place <= CACHE_LINE; place += 7) {
            struct bulk_habit habit = habits[i];
            fill(copied, 0);
            fill(expected, 0);
            bulk_hand_over(copied + place, source + 5, sizes[_i], &habit);
            memcpy(expected + place, source + 5, sizes[_i]);
            ck_assert_mem_eq(copied, expected, ROOM);
        }
}
END_TEST

START_TEST(a_stream_writes_just_the_bytes)
{
    fill(source, 1);
    for (int place = 0; place <= CACHE_LINE; place += 7) {
        fill(copied, 0);
        fill(expected, 0);
        bulk_stream(copied + place, source + 5, sizes[_i]);
        memcpy(expected + place, source + 5, sizes[_i]);
        ck_assert_mem_eq(copied, expected, ROOM);
    }
}
END_TEST

void add_bulk_tests(TCase *tests)
{
    tcase_add_loop_test(tests, copies_are_as_memmove, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, every_habit_hands_over_just_the_bytes, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, a_stream_writes_just_the_bytes, 0, COUNT_OF(sizes));
}
