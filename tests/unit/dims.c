#include "construct/dims.h"

#include <limits.h>

#include "suites.h"

static int least_spread_of_three(int product)
{
    int least = INT_MAX;
    for (int a = 1; a * a * a <= product; a++)
        for (int b = a; a * b * b <= product; b++)
            if (product % (a * b) == 0 && product / (a * b) - a < least)
                least = product / (a * b) - a;
    return least;
}

START_TEST(three_factors_are_as_even_as_possible)
{
    for (int product = 1; product < 6000; product++) {
        int dims[3] = {0};
        dims_fill(product, 3, dims);
        ck_assert(dims[0] * dims[1] * dims[2] == product && dims[0] >= dims[1] &&
                  dims[1] >= dims[2]);
        ck_assert_int_eq(dims[0] - dims[2], least_spread_of_three(product));
    }
}
END_TEST

START_TEST(inner_factors_are_even_too)
{
    int dims[4] = {0};
    dims_fill(5616, 4, dims);
    ck_assert_mem_eq(dims, ((int[]){13, 9, 8, 6}), sizeof dims);
}
END_TEST

START_TEST(given_dimensions_stay)
{
    int dims[] = {0, 7, 0, 0, 0};
    dims_fill(12, 5, dims);
    ck_assert_mem_eq(dims, ((int[]){3, 7, 2, 2, 1}), sizeof dims);
}
END_TEST

/* The largest prime, and the int with the most divisors. */
START_TEST(hardest_inputs_finish)
{
    int dims[40] = {0};
    int product = _i % 2 ? INT_MAX : 2095133040;
    dims_fill(product, 1 + _i / 2, dims);
    for (int i = 0; i <= _i / 2; i++)
        product /= dims[i];
    ck_assert_int_eq(product, 1);
}
END_TEST

void add_dims_tests(TCase *tests)
{
    tcase_add_test(tests, three_factors_are_as_even_as_possible);
    tcase_add_test(tests, inner_factors_are_even_too);
    tcase_add_test(tests, given_dimensions_stay);
    tcase_add_loop_test(tests, hardest_inputs_finish, 0, 40);
}
