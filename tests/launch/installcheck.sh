#!/usr/bin/env bash
# The installed mpi-lite, as users and their build systems meet it. Run by `make installcheck`.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

PATH=${BINDIR:?}:$PATH
export PKG_CONFIG_PATH=${PKGCONFIGDIR:?}
unset LD_LIBRARY_PATH MAKEFLAGS
ring=$SOURCE_DIR/examples/ring.c
whose=$SOURCE_DIR/tests/launch/whose.c
libdir=$(mpicc --showme:libdirs)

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

test_lmpi_is_this_library() {
    run mpicc "$ring" -Wl,--no-as-needed -lmpi -o ring
    run readelf --dynamic ring
    expect_no_match out 'libmpi\.so'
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

test_every_program_and_call_has_a_man_page() {
    local program name page
    for program in mpirun mpiexec mpicc mpicxx mpic++ mpiCC mpicc_abi mpicxx_abi mpi-lite-info; do
        run ls -L "$BINDIR/$program" "${MANDIR:?}/man1/$program.1"
    done
    nm -D --defined-only "$libdir/libmpi-lite.so" | grep -oE '\<MPIX?_.*' >calls
    has_lines calls 400
    while read -r name; do
        page=$(sed -n 's/^\.so //p' "$MANDIR/man3/$name.3")
        expect_match "$MANDIR/${page:-man3/$name.3}" "^\.Nm $name( ,)?$"
    done <calls
}

test_abi_wrappers() {
    for wrapper in mpicc_abi mpicxx_abi; do
        run $wrapper -Wall -Werror "$ring" -o ring
        run readelf --dynamic ring
        expect_match out 'NEEDED.*\[libmpi_abi\.so\.1\]'
        expect_no_match out libmpi-lite
        expect_a_working_ring ring
        run ./ring
    done
}

test_both_names_lead_to_one_library() {
    run mpicc_abi "$whose" -Wl,--no-as-needed -lmpi-lite -o whose
    run mpirun -n 1 ldd ./whose
    expect_equal "$(grep -c 'libmpi[-_]' out)" 1
}

if [ -n "${MPI_ABI_HEADER:-}" ]; then
    mpich=${MPI_ABI_HEADER%/include/*}
    export MPICH_CC=cc UCX_TLS=self,sm

    expect_two_ranks_of() { # LIBRARY COMMAND...
        run "${@:2}"
        expect_sorted out "0 of 2 on $1" "1 of 2 on $1"
    }

    test_mpichs_binary_runs_here() {
        run "$mpich/bin/mpicc_abi" "$whose" "-Wl,--enable-new-dtags,-rpath,$mpich/lib" -o whose
        expect_two_ranks_of MPICH "$mpich/bin/mpiexec" -n 2 ./whose
        expect_two_ranks_of mpi-lite mpirun -n 2 whose
        expect_two_ranks_of mpi-lite mpirun -n 2 sh -c ./whose
    }

    test_mpichs_binary_with_an_rpath_runs_here() {
        mkdir elsewhere
        run "$mpich/bin/mpicc_abi" "$whose" "-Wl,--disable-new-dtags,-rpath,$mpich/lib" \
            -o elsewhere/whose
        expect_two_ranks_of mpi-lite mpirun -n 2 --wdir elsewhere whose
    }

    test_our_binary_runs_on_mpich() {
        run mpicc_abi "$whose" -o whose
        expect_two_ranks_of MPICH env LD_LIBRARY_PATH="$mpich/lib" "$mpich/bin/mpiexec" -n 2 ./whose
    }
fi

if command -v cmake >/dev/null; then
    test_cmake() {
        cp "$ring" .
        cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 4.4)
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
