#!/usr/bin/env bash
# The examples give the same answers on any number of ranks, and with no launcher.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
PATH=$BUILD_DIR/examples:$PATH

expect_everywhere() { # PROGRAM LINE
    run "$1"
    expect_lines out "$2"
    for ranks in 2 4 7; do
        run mpirun -n "$ranks" "$1"
        expect_lines out "$2"
        expect_lines err
    done
}

test_greetings() {
    run mpirun -n 2 hello
    expect_lines out "Hello, world!" "Hello, world!"
    run mpirun -n 2 showrank
    expect_sorted out "I am rank "{0,1}" of 2, on $(uname -n)"
}

test_ring() {
    run mpirun -n 3 ring
    expect_sorted out "rank 0 of 3 got token 3 from rank 2" "rank 1 of 3 got token 1 from rank 0" \
        "rank 2 of 3 got token 2 from rank 1"
}

test_results() {
    expect_everywhere pi "pi is about 3.1415926536"
    expect_everywhere workers "there are 9592 primes below 100000"
    expect_everywhere halo "mean temperature after 200 steps: 5.855402"
}

test_benchmark_runs_every_row() {
    run mpirun -n 3 "$BUILD_DIR/bench/bench" 1001
    expect_match out '^pingpong 1001 [0-9.]+$'
    expect_match out '^dup 0 [0-9.]+$'
}

run_tests "$@"
