/* The unit tests, each file of which adds its own to a test case. */
#pragma once

#include <check.h>

void add_bulk_tests(TCase *tests);
void add_cpu_quota_tests(TCase *tests);
void add_dims_tests(TCase *tests);
void add_handle_tests(TCase *tests);
void add_interface_tests(TCase *tests);
void add_plan_tests(TCase *tests);
void add_sweep_tests(TCase *tests);
