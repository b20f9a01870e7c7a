#include "net/interface.h"

#include "suites.h"

#define IP(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))
#define LINK(name, kind, a, b, c, d) {name, IP(a, b, c, d), IP(255, 255, 255, 0), INTERFACE_##kind}

/* The default route leaves by whichever of our interfaces has this address. */
static uint32_t default_route(uint32_t)
{
    return IP(192, 0, 2, 1);
}

static const struct {
    const char *chosen;
    struct interfaces ours, theirs;
} cases[] = {
    {"eth0",
     {3,
      {LINK("docker0", PRIVATE, 172, 17, 0, 1), LINK("wg0", TUNNEL, 10, 0, 0, 1),
       LINK("eth0", ETHERNET, 192, 0, 2, 1)}},
     {3,
      {LINK("docker0", PRIVATE, 172, 17, 0, 2), LINK("wg0", TUNNEL, 10, 0, 0, 2),
       LINK("eth0", ETHERNET, 192, 0, 2, 2)}}},
    {"ib0",
     {2, {LINK("eth0", ETHERNET, 192, 0, 2, 1), LINK("ib0", INFINIBAND, 198, 51, 100, 1)}},
     {2, {LINK("eth0", ETHERNET, 192, 0, 2, 2), LINK("ib0", INFINIBAND, 198, 51, 100, 2)}}},
    {"routed",
     {2, {LINK("twin", ETHERNET, 10, 1, 1, 1), LINK("routed", ETHERNET, 192, 0, 2, 1)}},
     {2, {LINK("twin", ETHERNET, 10, 1, 1, 1), LINK("far", ETHERNET, 203, 0, 113, 9)}}},
    {"wg0", {1, {LINK("wg0", TUNNEL, 10, 0, 0, 1)}}, {1, {LINK("wg0", TUNNEL, 10, 0, 0, 2)}}},
    {"none",
     {1, {LINK("docker0", PRIVATE, 172, 17, 0, 1)}},
     {1, {LINK("eth0", ETHERNET, 172, 17, 0, 2)}}},
};

START_TEST(chooses_the_link_that_reaches_the_peer)
{
    const struct interface *chosen =
        interface_choose(&cases[_i].ours, &cases[_i].theirs, default_route);
    ck_assert_str_eq(chosen ? chosen->name : "none", cases[_i].chosen);
}
END_TEST

START_TEST(both_hosts_choose_the_same_network)
{
    struct interfaces a = {2, {LINK("x", ETHERNET, 10, 2, 0, 1), LINK("y", ETHERNET, 10, 1, 0, 9)}};
    struct interfaces b = {2, {LINK("y", ETHERNET, 10, 1, 0, 2), LINK("x", ETHERNET, 10, 2, 0, 2)}};
    ck_assert_str_eq(interface_choose(&a, &b, default_route)->name,
                     interface_choose(&b, &a, default_route)->name);
}
END_TEST

void add_interface_tests(TCase *tests)
{
    tcase_add_loop_test(tests, chooses_the_link_that_reaches_the_peer, 0,
                        sizeof cases / sizeof *cases);
    tcase_add_test(tests, both_hosts_choose_the_same_network);
}
