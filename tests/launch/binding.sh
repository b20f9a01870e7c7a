#!/usr/bin/env bash
# --bind-to and --map-by, mostly on a synthetic machine.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

# Two packages, each with a NUMA node, an L3 cache and two cores of two threads: CPUs 0 to 7.
MACHINE='package:2 [numa] l3:1 core:2 pu:2'

# OPTIONS CPUS...
expect_cpus() {
    # shellcheck disable=SC2086
    HWLOC_SYNTHETIC=$MACHINE run mpirun --report-bindings $1 true
    expect_equal "$1: $(sed 's/^mpirun: rank [0-9]* is bound to CPUs* //' err | xargs)" "$1: ${*:2}"
}

test_bind_to() {
    expect_cpus '-n 5 --bind-to core' 0-1 2-3 4-5 6-7 0-1
    expect_cpus '-n 3 --bind-to hwthread' 0 1 2
    for object in socket package numa l3cache; do
        expect_cpus "-n 3 --bind-to $object" 0-3 4-7 0-3
    done
    expect_cpus '-n 2 -bind-to core:2' 0-3 4-7
    expect_cpus '-n 1 --bind-to core:overload-allowed' 0-1
}

test_map_by() {
    expect_cpus '-n 3 --map-by socket' 0-3 4-7 0-3
    expect_cpus '-n 4 --map-by socket --bind-to core' 0-1 4-5 2-3 6-7
    expect_cpus '-n 3 --map-by core --bind-to socket' 0-3 0-3 4-7
    expect_cpus '-n 5 --map-by core --bind-to hwthread' 0 2 4 6 1
    expect_cpus '--map-by ppr:2:socket --bind-to core' 0-1 2-3 4-5 6-7
    expect_cpus '-n 2 --map-by slot:PE=2' 0-3 4-7
    expect_cpus '-n 2 --map-by core:PE=2:OVERSUBSCRIBE' 0-3 4-7
    expect_cpus '-n 3 --map-by numa:pe=2 --bind-to hwthread' 0-1 4-5 2-3
}

test_bad_requests() {
    export HWLOC_SYNTHETIC=$MACHINE
    expect_error 2 "'cores' is not one of none, hwthread" mpirun --bind-to cores true
    expect_error 2 "'span' is not PE=N" mpirun --map-by socket:span true
    expect_error 2 "ppr takes a number" mpirun --map-by ppr true
    expect_error 2 'by l2cache: hwloc finds none' mpirun --bind-to l2cache true
    expect_error 2 'cannot give a rank 3 of core' mpirun --map-by socket:PE=3 true
}

test_no_binding_by_default() {
    local own
    own=$(grep Cpus_allowed_list /proc/self/status)
    for options in '' '--map-by core --bind-to none' '--map-by node'; do
        # shellcheck disable=SC2086
        run mpirun -n 2 --report-bindings $options grep Cpus_allowed_list /proc/self/status
        expect_lines out "$own" "$own"
        expect_lines err "mpirun: rank "{0,1}" is not bound"
    done
}

test_ranks_are_really_bound_as_reported() {
    run mpirun -n 3 --group-output --report-bindings --bind-to hwthread \
        sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status
    expect_no_match out '[-,]'
    expect_equal "$(<out)" "$(awk '{ print $NF }' err)"
}

test_binding_stays_within_mpiruns_own_cpus() {
    local cpu
    cpu=$(first_usable_cpu)
    run taskset -c "$cpu" mpirun -n 2 --report-bindings --bind-to package true
    expect_lines err "mpirun: rank "{0,1}" is bound to CPU $cpu"
}

run_tests "$@"
