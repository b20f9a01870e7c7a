#!/usr/bin/env bash
# Crashes, Ctrl-C and the time limit show where the ranks were.
# shellcheck source=tests/diagnose/lib.sh
. "$SOURCE_DIR/tests/diagnose/lib.sh"

test_a_crash_in_every_rank_is_reported_once() {
    expect_one 139 4 null_pointer 'rank [0-3]: crashed with signal 11 .* at address 0$' \
        '^  rank [0-3] +@store +in store$' '^   +@null_pointer +in null_pointer$' 'in main$' 'null pointer'
}

test_a_crash_with_no_launcher() {
    expect_status 139 mistakes null_pointer
    expect_report '@store +in store'
}

test_a_crash_inside_mpi_shows_the_call() {
    expect_one 139 1 crash_inside_mpi '^  rank 0 +@crash_inside +MPI_Reduce_local' 'each buffer'
}

test_a_ruined_stack_or_heap() {
    ulimit -s 1024
    expect_one 139 1 stack_overflow '@recurse +in recurse' 'recursion'
    expect_one 134 1 corrupt_heap 'signal 6' '@corrupt_heap +in corrupt_heap'
}

test_other_handlers_are_left_alone() {
    OWN_HANDLER=1 expect_error 11 'exited with status 11' mpirun -n 2 mistakes null_pointer
    build_program "$here/mistakes.c" sanitized -w -fsanitize=address
    expect_status 1 mpirun -n 1 sanitized null_pointer
    expect_report 'AddressSanitizer: SEGV'
    expect_no_match err mpi-lite:
}

expect_whereabouts() {
    expect_report '^  rank 0 +@computes +outside MPI, after MPI_Barrier at @last_call$' \
        '^  rank 1 +mistakes.c:[0-9]+ .*MPI_Iprobe' '^  ranks 2-3 +@waits +MPI_Recv$'
}

have_all_arrived() {
    (expect_whereabouts >/dev/null)
}

test_time_limit() {
    local limit
    for limit in 1 5 20; do # until the ranks get there in time
        expect_status 124 mpirun --timeout $limit -n 4 mistakes never_ends
        ! have_all_arrived || break
    done
    expect_whereabouts
}

test_ctrl_c() {
    local pause
    for pause in 0.2 2 20; do # likewise
        start env --default-signal mpirun -n 4 mistakes never_ends
        eventually has_lines out 4
        mapfile -t pids <out
        sleep $pause
        kill -INT "$job" "${pids[@]}" # as a terminal does
        finish 130
        ! have_all_arrived || break
    done
    expect_report 'stopped by signal 2'
    expect_whereabouts
}

run_tests "$@"
