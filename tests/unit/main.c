#include <stdlib.h>

#include "suites.h"

int main(void)
{
    TCase *tests = tcase_create("core");
    tcase_set_timeout(tests, 60);
    add_bulk_tests(tests);
    add_cpu_quota_tests(tests);
    add_dims_tests(tests);
    add_handle_tests(tests);
    add_interface_tests(tests);
    add_plan_tests(tests);
    add_sweep_tests(tests);

    Suite *suite = suite_create("mpi-lite");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
