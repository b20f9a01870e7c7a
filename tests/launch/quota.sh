#!/usr/bin/env bash
# A job under a CPU quota of half a core.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

if [ -e /sys/fs/cgroup/cpu/cpu.cfs_quota_us ]; then
    group=/sys/fs/cgroup/cpu/mpi-lite-test.$$ quota=cpu.cfs_quota_us
else
    group=/sys/fs/cgroup/mpi-lite-test.$$ quota=cpu.max
fi
mkdir "$group" || skip "needs the right to make a control group"
trap 'rmdir "$group"' EXIT
echo 50000 >"$group/$quota" || skip "needs the cpu controller"

run_in_group() {
    run sh -c "echo \$\$ >$group/cgroup.procs && exec $*"
}

test_default_rank_count_follows_the_quota() {
    run_in_group mpirun actor hello
    expect_lines out "0 of 1"
}

test_more_ranks_than_the_quota_has_cores() {
    run_in_group mpirun -n 8 actor hello
    expect_sorted out {0..7}" of 8"
}

run_tests "$@"
