#!/usr/bin/env bash
# Limits can be reached. A job that is past one, or whose ranks differ, is refused at once.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"

expect_refusal() { # STATUS PATTERN COMMAND...
    timed expect_status "$1" "${@:3}"
    expect_lines out
    expect_match err "$2"
    echo "  refused after $elapsed ms: $(head -n 1 err)"
    expect_time_at_most milliseconds "$elapsed" 1000
}

test_ranks() {
    expect_refusal 2 'from 1 to 65536' mpirun -np 1000000 workload nothing 0
    expect_refusal 2 'the limit is 1024 on a host' mpirun -np 1025 workload nothing 0
    ! soaking || measure 1024 nothing 0
}

test_the_deepest_datatype_works() {
    measure 1 nested-type 2000
}

expect_third_rank_to_be_refused() { # PATTERN VARIABLE=VALUE
    expect_refusal 70 "rank 2: .*$1" mpirun -n 2 workload nothing 0 : env "$2" workload nothing 0
}

test_different_settings() {
    expect_third_rank_to_be_refused \
        'has MPI_LITE_SHARED_COLLECTIVES=0, but rank 0 has MPI_LITE_SHARED_COLLECTIVES=1\.' \
        MPI_LITE_SHARED_COLLECTIVES=0
    expect_third_rank_to_be_refused "UCX_TLS.* differ from rank 0's" UCX_TLS=tcp
    run mpirun -n 1 workload nothing 0 : env MPI_LITE_SHARED_COLLECTIVES=1 workload nothing 0
}

test_different_versions() {
    local version other
    version=$(mpirun --version) version=${version##* } other=X${version:1}
    sed "s/${version//./\\.}/$other/g" "$BUILD_DIR/.libs/libmpi-lite.so" >other.so
    expect_third_rank_to_be_refused "has mpi-lite $other, but rank 0 has mpi-lite $version" \
        LD_PRELOAD="$PWD/other.so"
}

run_tests "$@"
