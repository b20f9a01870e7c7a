#!/usr/bin/env bash
# mpirun on a terminal.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

need script

test_prompt_and_answer() {
    start_on_terminal 'mpirun -n 3 actor prompt'
    type_after 'Your name: ' 'Ada\n'
    finish 0
    expect_match out '^Hello, Ada'
}

test_ctrl_c() {
    start_on_terminal 'mpirun -n 3 actor hold'
    eventually has_lines out 3
    mapfile -t pids < <(tr -d '\r' <out | cut -d ' ' -f 2)
    printf '\003' >&3
    finish 130
    is_gone "${pids[@]}"
    expect_equal "$(grep -c 'mpirun: the job was stopped by signal 2' out)" 1
}

if command -v gdb >/dev/null; then
    test_gdb_on_one_rank() {
        start_on_terminal 'mpirun -n 3 --gdb 1 actor hello'
        type_after '(gdb)' 'break main\nrun\n'
        type_after 'Breakpoint 1, ' 'show environment PMI_RANK\ncontinue\n'
        type_after 'exited normally' 'quit\n'
        finish 0
        expect_match out 'PMI_RANK = 1'
        expect_equal "$(grep -c '[012] of 3' out)" 3
    }

    test_gdb_survives_ctrl_c_and_stops_at_an_abort() {
        start_on_terminal 'mpirun -n 2 --gdb 1 actor abort 3'
        type_after '(gdb)' '\003'
        type_after 'Quit' 'set confirm off\nset height 0\nrun\n'
        type_after 'SIGINT' 'backtrace\n'
        type_after 'main (' 'quit\n'
        finish 3
        expect_match out '^mpi-lite: rank 1: called MPI_Abort with error code 3'
    }
fi

run_tests "$@"
