#!/usr/bin/env bash
# The installed mpi-lite, as users and their build systems meet it. Run by `make installcheck`.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

PATH=${BINDIR:?}:$PATH
export PKG_CONFIG_PATH=${PKGCONFIGDIR:?}
unset LD_LIBRARY_PATH MAKEFLAGS
ring=$SOURCE_DIR/examples/ring.c

expect_a_working_ring() {
    run mpiexec -n 4 "$1" # which would refuse a program that had found another MPI
    expect_match out .
    expect_lines err
}

test_mpicc() {
    run mpicc -Wall -Werror "$ring" -o ring
    expect_a_working_ring ring
}

test_mpicxx() {
    cp "$ring" ring.cpp
    run mpicxx -Wall -Werror -c ring.cpp
    run mpicxx ring.o -o ring
    expect_a_working_ring ring
}

test_pkg_config() {
    # shellcheck disable=SC2046
    run cc "$ring" $(pkg-config --cflags --libs mpi-lite) -o ring
    expect_a_working_ring ring
}

test_print_config() {
    run mpirun --print-config
    expect_match out UCX
}

test_every_program_has_a_man_page() {
    for name in mpirun mpiexec mpicc mpicxx mpic++ mpiCC; do
        run ls -L "$BINDIR/$name" "${MANDIR:?}/man1/$name.1"
    done
}

if command -v cmake >/dev/null; then
    test_cmake() {
        cp "$ring" .
        cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.10)
project(ring C CXX)
find_package(MPI REQUIRED)
add_executable(ring ring.c)
target_link_libraries(ring MPI::MPI_C)
CMAKE
        run cmake -B build
        expect_match out 'Found MPI_C: .*libmpi-lite'
        expect_match out 'Found MPI_CXX: .*libmpi-lite'
        run cmake --build build
        expect_a_working_ring build/ring
    }
fi

if command -v meson >/dev/null; then
    # Left to itself, Meson prefers any Open MPI that pkg-config knows.
    test_meson() {
        cp "$ring" .
        cat >meson.build <<'MESON'
project('ring', 'c')
mpi = dependency('mpi', language: 'c', method: 'config-tool')
executable('ring', 'ring.c', dependencies: mpi)
MESON
        run meson setup build
        run meson compile -C build
        expect_a_working_ring build/ring
    }
fi

run_tests "$@"
