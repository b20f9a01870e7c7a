#!/usr/bin/env bash
# A rank under MPICH's launcher, which it cannot join.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

need mpiexec.hydra

test_it_says_so() {
    expect_status 70 mpiexec.hydra -n 2 actor hello
    expect_no_match out 'of 1'
    expect_match err 'cannot join .*Hydra'
}

run_tests "$@"
