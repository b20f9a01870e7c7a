#!/usr/bin/env bash
# A bad setting ends the job with status 70 and one line that names its cause.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
PATH=$BUILD_DIR/tests/library:$PATH

test_bad_settings() {
    expect_error 70 'MPI_LITE_SHARED_COLLECTIVES is "maybe", but must be 0 or 1' \
        env MPI_LITE_SHARED_COLLECTIVES=maybe mpirun -n 2 scenario all_to_all
    expect_error 70 'MPI_LITE_SEED is "-1", but must be a number' env MPI_LITE_SEED=-1 scenario all_to_all
    expect_error 70 "FIFO and segment sizes differ from rank 0's" \
        mpirun -n 1 scenario all_to_all : -n 1 env UCX_POSIX_FIFO_SIZE=8 scenario all_to_all
}

test_ucx_does_not_keep_the_hangup_signal() {
    expect_status 129 env --default-signal scenario hang_up
}

run_tests "$@"
