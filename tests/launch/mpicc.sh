#!/usr/bin/env bash
# The compiler wrappers. installcheck.sh builds real programs with them.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

includedir=$(mpicc --showme:incdirs)
libdir=$(mpicc --showme:libdirs)
link_flags="-L$libdir -Wl,-rpath,$libdir -Wl,--enable-new-dtags -lmpi-lite"
unset MPI_LITE_CC MPI_LITE_CXX

test_each_name_picks_its_language() {
    expect_equal "$(mpicc -show)" "cc -I$includedir $link_flags"
    for name in mpicxx mpic++ mpiCC; do
        expect_equal "$($name -show)" "c++ -I$includedir $link_flags"
    done
}

test_abi_names_link_the_standard_library() {
    expect_equal "$(mpicc_abi -show)" "cc -I$includedir ${link_flags%mpi-lite}mpi_abi"
    expect_equal "$(mpicxx_abi -show)" "c++ -I$includedir ${link_flags%mpi-lite}mpi_abi"
    expect_equal "$(mpicc_abi --showme:libs)" mpi_abi
}

test_queries() {
    expect_equal "$(mpicc --showme a.c -o a)" "cc -I$includedir a.c -o a $link_flags"
    expect_equal "$(mpicc -showme:compile)" "-I$includedir"
    expect_equal "$(mpicc --showme:link)" "$link_flags"
    expect_equal "$(mpicc --showme:command)" cc
    expect_equal "$(mpicc --showme:libs)" mpi-lite
    expect_equal "$(mpicc -compile-info)" "cc -I$includedir"
    expect_equal "$(mpicc -link_info)" "cc -I$includedir $link_flags"
    expect_equal "mpirun ($(mpicc --showme:version | sed 's/ /) /')" "$(mpirun --version)"
    expect_error 2 'unknown query --showme:all' mpicc --showme:all
}

test_link_flags_only_when_linking() {
    for flag in -c -S -E -MM; do
        expect_equal "$(MPI_LITE_CC='echo' mpicc $flag a.c)" "-I$includedir $flag a.c"
    done
    expect_equal "$(MPI_LITE_CC='echo' mpicc a.o)" "-I$includedir a.o $link_flags"
    run mpicc -v
}

test_override() {
    expect_equal "$(MPI_LITE_CC='ccache  clang' mpicc --showme:command)" "ccache clang"
    expect_equal "$(MPI_LITE_CC=clang MPI_LITE_CXX=clang++ mpicxx --showme:command)" clang++
    expect_equal "$(MPI_LITE_CC='' mpicc --showme:command)" cc
    MPI_LITE_CC=mpicc run mpicc --version
    MPI_LITE_CC=no-such-cc expect_error 127 "cannot run the compiler 'no-such-cc'" mpicc a.c
    MPI_LITE_CC=false expect_status 1 mpicc a.c
}

test_arguments_stay_as_typed() {
    local odd="-DNAME=\"it's \$(here)\""
    MPI_LITE_CC='printf <%s>' run mpicc -c "$odd" ''
    expect_equal "$(<out)" "<-I$includedir><-c><$odd><>"
    expect_equal "$(sh -c "$(MPI_LITE_CC='printf <%s>' mpicc -show -c "$odd" '')")" "$(<out)"
}

run_tests "$@"
