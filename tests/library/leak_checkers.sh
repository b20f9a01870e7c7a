#!/usr/bin/env bash
# With no options from the user, leak checkers show the program's leaks and nothing else.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
need valgrind

build() { # FLAG...
    cc -g "$@" "-I$SOURCE_DIR/include" "$SOURCE_DIR/examples/halo.c" -o correct "${library[@]}"
    sed 's/MPI_Finalize();/& for (int i = 0; i < 9; i++) rank = !__builtin_malloc(77);/' \
        "$SOURCE_DIR/examples/halo.c" >leaky.c
    cc -g "$@" "-I$SOURCE_DIR/include" leaky.c -o leaky "${library[@]}"
}

library=("-L$BUILD_DIR/.libs" "-Wl,-rpath,$BUILD_DIR/.libs" -lmpi-lite)

test_valgrind() {
    local valgrind=(valgrind --quiet --leak-check=full --error-exitcode=9)
    build
    run mpirun -n 2 "${valgrind[@]}" ./correct
    expect_lines err
    expect_status 9 mpirun -n 1 "${valgrind[@]}" ./leaky
    expect_match err 'definitely lost'
}

test_sanitizers() {
    build -fsanitize=address,undefined
    run mpirun -n 2 ./correct
    expect_lines err
    expect_status 1 mpirun -n 2 ./leaky
    expect_match err 'leaky.c'
}

run_tests "$@"
