#!/usr/bin/env bash
# The job's exit status, and the one line that gives its cause.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

# STATUS CAUSE SCENE...: the last of three ranks fails. Both streams go to one file, for their order.
expect_last_words() {
    expect_status "$1" sh -c 'ulimit -c 0; mpirun -n 3 actor "$@" 2>&1' sh "${@:3}"
    sed '/^mpi/,$d' out >before
    expect_sorted before "0 was here" "1 was here" "2 was here" "last words"
    grep -v '^  ' out | tail -n 1 >cause
    expect_match cause "$2"
}

test_exit_code() {
    expect_last_words 5 '^mpirun: rank 2 exited with status 5$' exit 5
}

test_crash() {
    expect_last_words 139 '^mpirun: rank 2 was killed by signal 11 \(Segmentation fault\)' crash
}

test_abort() {
    expect_last_words 3 '^mpi-lite: rank 2: called MPI_Abort with error code 3$' abort 3
}

test_abort_codes_beyond_a_byte() {
    expect_status 255 mpirun -n 2 actor abort -1
    expect_status 1 mpirun -n 2 actor abort 256
    expect_status 0 mpirun -n 2 actor abort 0
}

test_a_cause_that_all_ranks_share_is_printed_once() {
    expect_error 4 'called MPI_Abort with error code 4' mpirun -n 8 actor abort-together 4
    expect_error 70 'MPI_Send: dest = 8' mpirun -n 8 actor misuse
}

test_the_first_failure_counts() {
    expect_error 3 'rank 1 exited with status 3' mpirun \
        sh -c 'trap "exit 9" TERM; touch ready; sleep 1000 & wait' \
        : sh -c 'until [ -e ready ]; do sleep 0.02; done; exit 3'
}

test_failure_before_mpi_init() {
    expect_error 1 'rank 2 exited with status 1' mpirun -n 2 actor hello : false
}

test_failure_after_finalize_lets_the_others_finish() {
    expect_status 6 mpirun -n 2 actor fail-after-finalize 6
    expect_lines out results
    expect_lines err "mpirun: rank 1 exited with status 6"
}

test_timeout() {
    expect_error 124 'time limit of 0.1 s' mpirun -n 2 --timeout 0.1 sleep 1000
    MPIEXEC_TIMEOUT=0.1 expect_error 124 'time limit' mpirun -n 2 sleep 1000
    run mpirun -n 2 --timeout 1000 true
}

test_timeout_while_nobody_reads_the_output() {
    mkfifo unread
    exec 3<>unread
    expect_status 124 sh -c 'mpirun -n 2 --timeout 0.2 yes >unread 2>&1'
}

expect_only_a_warning() { # WAY
    run mpirun -n 3 actor desert "$1" 0
    expect_match err 'warning.*MPI_Finalize'
}

test_leaving_without_finalize_gets_a_warning() {
    expect_only_a_warning exit
    retried expect_only_a_warning _exit # all must go within a second of the first
}

test_nobody_waits_for_ever_for_a_rank_that_left() {
    for way in exit _exit; do
        expect_status 70 mpirun -n 3 actor desert $way 2
        expect_match err 'rank 2:? .*MPI_Finalize'
    done
}

test_nobody_waits_for_ever_in_mpi_init() {
    expect_error 70 'rank 2 exited without calling MPI_Init' mpirun -n 2 actor hello : true
    expect_error 70 'rank 2 exited without calling MPI_Init' mpirun -n 2 actor hello : sleep 0.3
}

test_a_background_process_does_not_hold_up_the_end() {
    run mpirun -n 1 sh -c 'sleep 1000 & echo $!'
    kill "$(<out)" # which also shows that it was left alone
}

test_a_parent_that_ignores_sigchld() {
    expect_error 7 'status 7' env --ignore-signal=CHLD mpirun -n 2 sh -c 'exit 7'
}

run_tests "$@"
