#!/usr/bin/env bash
# With no options from the user, memory checkers show the program's bugs and nothing else.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
need valgrind

bugs=(short_{send,receive,vector_send,vector_receive,broadcast,operand,result} leak)

build() { # FLAG...
    build_program "$SOURCE_DIR/tests/library/student.c" student "$@"
}

test_valgrind() {
    local valgrind=(valgrind --quiet --leak-check=full --error-exitcode=9)
    build
    run mpirun -n 2 "${valgrind[@]}" ./student
    expect_lines err
    run mpirun -n 2 -x UCX_TLS=tcp -x UCX_ZCOPY_THRESH=inf "${valgrind[@]}" ./student
    expect_lines err
    # Valgrind is slow to start, so one run has a bug of each kind.
    expect_status 9 mpirun -n 2 "${valgrind[@]}" --num-callers=40 ./student \
        short_{send,vector_receive,result} leak
    for bug in short_{send,vector_receive,result} leak; do
        expect_match err " $bug \\(student.c"
    done
}

test_sanitizers() {
    build -fsanitize=address,undefined
    run mpirun -n 2 ./student
    expect_lines err
    for bug in "${bugs[@]}"; do
        expect_status 1 mpirun -n 2 ./student "$bug"
        expect_match err " in $bug .*student.c"
    done
}

run_tests "$@"
