#include "net/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/compiler.h"
#include "suites.h"

static struct plan plan;

static const char *value_of(const char *key)
{
    for (size_t i = 0; i < plan.count; i++)
        if (strcmp(plan.settings[i].key, key) == 0)
            return plan.settings[i].value;
    return "unset";
}

static long number_of(const char *key)
{
    return strtol(value_of(key), NULL, 10);
}

START_TEST(one_host_opens_no_network_device)
{
    clearenv();
    plan_derive(&(struct job_shape){4, 1024 * MIB, 113, NULL}, &plan);
    ck_assert_str_eq(value_of("TLS"), "posix");
    uint32_t geometry = plan.geometry;
    setenv("UCX_MODULES", "cuda", true);
    plan_derive(&(struct job_shape){4, 1024 * MIB, 113, NULL}, &plan);
    ck_assert_str_eq(value_of("TLS"), "posix,cuda");
    ck_assert_uint_eq(plan.geometry, geometry); /* one job may have programs of both kinds */
    setenv("UCX_TLS", "tcp", true);
    plan_derive(&(struct job_shape){4, 1024 * MIB, 113, NULL}, &plan);
    ck_assert_str_eq(value_of("TLS"), "tcp");
    ck_assert_str_eq(value_of("NET_DEVICES"), "lo");
}
END_TEST

START_TEST(pools_fit_a_container_and_hold_every_eager_message)
{
    int ranks = 1 << _i;
    clearenv();
    plan_derive(&(struct job_shape){ranks, 64 * MIB, 113, NULL}, &plan);
    long per_rank = number_of("MM_FIFO_SIZE") * number_of("MM_FIFO_ELEM_SIZE") +
                    number_of("MM_RX_BUFS_GROW") * number_of("MM_SEG_SIZE");
    ck_assert_int_le(per_rank * ranks, 32 * MIB);
    ck_assert_int_gt(number_of("RNDV_THRESH"), 8 * KIB);
    ck_assert_int_gt(number_of("MM_FIFO_ELEM_SIZE"), number_of("RNDV_THRESH") + 40);
}
END_TEST

START_TEST(only_tcp_raises_the_eager_limit)
{
    clearenv();
    plan_derive(&(struct job_shape){2, 1024 * MIB, 113, "eth0"}, &plan);
    ck_assert_int_eq(number_of("RNDV_THRESH"), 256 * KIB);
    ck_assert_int_eq(plan.eager_limit, 32 * KIB);
    plan_derive(&(struct job_shape){2, 1024 * MIB, 113, "eth0,mlx5_0:1"}, &plan);
    ck_assert_int_eq(number_of("RNDV_THRESH"), 32 * KIB + 1);
}
END_TEST

START_TEST(rdma_is_ruled_out_only_for_certain)
{
    clearenv();
    plan_derive(&(struct job_shape){2, 1024 * MIB, 113, "eth0"}, &plan);
    ck_assert(plan.lacks_rdma);
    plan_derive(&(struct job_shape){2, 1024 * MIB, 113, "eth0,mlx5_0:1"}, &plan);
    ck_assert(!plan.lacks_rdma);
    setenv("UCX_NET_DEVICES", "all", true);
    plan_derive(&(struct job_shape){2, 1024 * MIB, 113, "eth0"}, &plan);
    ck_assert(!plan.lacks_rdma);
}
END_TEST

START_TEST(users_variables_win)
{
    struct job_shape shape = {2, 1024 * MIB, 122, "eth0"};
    clearenv();
    plan_derive(&shape, &plan);
    uint32_t usual = plan.geometry;
    setenv("UCX_POSIX_FIFO_SIZE", "128", true);
    setenv("UCX_NET_DEVICES", "eth1", true);
    plan_derive(&shape, &plan);
    ck_assert_str_eq(value_of("MM_FIFO_SIZE"), "128");
    ck_assert_str_eq(value_of("NET_DEVICES"), "eth1");
    ck_assert_uint_ne(plan.geometry, usual);
}
END_TEST

void add_plan_tests(TCase *tests)
{
    tcase_add_test(tests, one_host_opens_no_network_device);
    tcase_add_loop_test(tests, pools_fit_a_container_and_hold_every_eager_message, 0, 10);
    tcase_add_test(tests, only_tcp_raises_the_eager_limit);
    tcase_add_test(tests, rdma_is_ruled_out_only_for_certain);
    tcase_add_test(tests, users_variables_win);
}
