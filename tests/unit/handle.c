#include "base/handle.h"

#include "suites.h"

START_TEST(stale_handle_misses_the_slots_next_object)
{
    int first, second;
    void *stale = handle_open(HANDLE_INFO, &first);
    ck_assert_ptr_eq(handle_find(stale, HANDLE_INFO), &first);
    ck_assert_ptr_null(handle_find(stale, HANDLE_COMM));
    handle_close(stale);

    void *fresh = handle_open(HANDLE_INFO, &second);
    ck_assert_int_eq(handle_to_int(fresh), handle_to_int(stale));
    ck_assert_ptr_null(handle_find(stale, HANDLE_INFO));
    ck_assert(handle_was_closed(stale) && !handle_was_closed(fresh));
    ck_assert_ptr_eq(handle_from_int(handle_to_int(fresh)), fresh);
}
END_TEST

START_TEST(handles_survive_growth)
{
    static void *handles[100000];
    for (int i = 0; i < 100000; i++)
        handles[i] = handle_open(HANDLE_REQUEST, &handles[i]);
    for (int i = 0; i < 100000; i += 997)
        ck_assert_ptr_eq(handle_find(handles[i], HANDLE_REQUEST), &handles[i]);
}
END_TEST

void add_handle_tests(TCase *tests)
{
    tcase_add_test(tests, stale_handle_misses_the_slots_next_object);
    tcase_add_test(tests, handles_survive_growth);
}
