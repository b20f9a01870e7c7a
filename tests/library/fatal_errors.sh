#!/usr/bin/env bash
# An MPI error ends the job with status 70 and one line that names its cause.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
PATH=$BUILD_DIR/tests/library:$PATH

test_bad_argument_is_reported_once() {
    expect_error 70 '^mpi-lite: rank [0-3]: MPI_Send: dest = 4, but MPI_COMM_WORLD has only ranks 0 to 3 \[MPI_ERR_RANK\]$' \
        mpirun -n 4 scenario bad_rank
    expect_error 70 '^mpi-lite: rank 0: MPI_Send: dest = 1' scenario bad_rank
}

test_waitall_reports_without_waiting_for_the_rest() {
    expect_error 70 'MPI_Waitall: .* has 8 bytes, but the buffer holds 4 .*MPI_ERR_TRUNCATE' \
        scenario truncated_in_waitall
}

test_calls_outside_init_and_finalize() {
    expect_error 70 'MPI_Comm_rank: called before MPI_Init' scenario
    expect_error 70 'MPI_Barrier: called after MPI_Finalize' scenario after_finalize
}

test_collectives_that_disagree() {
    expect_error 70 'rank 1: MPI_Barrier: at this point rank 0 called MPI_Bcast' \
        mpirun -n 2 scenario other_collective
    expect_error 70 'root = 0, but rank 2 gave root = 1' mpirun -n 3 scenario other_root
    expect_error 70 'op = MPI_SUM, but rank 1 gave MPI_MAX' mpirun -n 2 scenario other_operator
    expect_error 70 'gives 8 bytes .* but rank 1 gives 4' mpirun -n 2 scenario other_count
}

test_bad_settings() {
    expect_error 70 'MPI_LITE_SHARED_COLLECTIVES is "maybe", but must be 0 or 1' \
        env MPI_LITE_SHARED_COLLECTIVES=maybe mpirun -n 2 scenario all_to_all
    expect_error 70 "FIFO and segment sizes differ from rank 0's" \
        mpirun -n 1 scenario all_to_all : -n 1 env UCX_POSIX_FIFO_SIZE=8 scenario all_to_all
}

test_ucx_does_not_keep_the_hangup_signal() {
    expect_status 129 env --default-signal scenario hang_up
}

run_tests "$@"
