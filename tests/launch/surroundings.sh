#!/usr/bin/env bash
# Jobs in awkward surroundings.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

expect_four_ranks() {
    run "$@" mpirun -n 4 actor hello
    expect_sorted out {0..3}" of 4"
    expect_lines err
}

test_awkward_tmpdir() {
    local long
    long=$PWD$(printf '/%0200d' 1 2 3 4 5)
    mkdir -p "$long" $'odd: ,;"$x\n'
    for directory in "$long" "$PWD"/odd* /proc /no/such/folder ''; do
        expect_four_ranks env TMPDIR="$directory"
    done
    rmdir "$long" odd*
}

test_empty_environment() {
    run env -i ${LD_LIBRARY_PATH:+LD_LIBRARY_PATH="$LD_LIBRARY_PATH"} "$(command -v mpirun)" -n 2 \
        "$(command -v actor)" hello
    expect_sorted out "0 of 2" "1 of 2"
}

test_many_jobs_at_once() {
    run sh -c 'seq 16 | xargs -P 16 -I {} mpirun -n 3 actor hello'
    sort out | uniq -c | tr -s ' ' >counts
    expect_lines counts " 16 "{0..2}" of 3"
}

test_fork_in_a_rank() {
    run mpirun -n 2 actor fork
    expect_sorted out "0 of 2" "1 of 2"
    expect_lines err
}

test_system_in_a_rank() {
    run mpirun -n 2 actor system 'echo child'
    expect_lines out child child
}

test_mpirun_in_a_rank() {
    run mpirun -n 2 actor system 'mpirun -n 3 actor hello'
    expect_sorted out "0 of 3" "0 of 3" "1 of 3" "1 of 3" "2 of 3" "2 of 3"
}

test_mpi_program_in_a_rank_is_a_job_of_its_own() {
    run mpirun -n 2 actor system 'actor hello'
    expect_lines out "0 of 1" "0 of 1"
}

test_one_cpu() {
    expect_four_ranks taskset -c "$(first_usable_cpu)"
}

test_open_file_limit() {
    run bash -c 'ulimit -Sn 48; mpirun -n 32 actor hello'
    has_lines out 32
    expect_error 125 '32 ranks need [0-9]+ open files, but `ulimit -Hn` allows 48' \
        bash -c 'ulimit -n 48; mpirun -n 32 actor hello'
}

test_256_ranks() {
    run mpirun -n 256 actor hello
    expect_sorted out {0..255}" of 256"
}

run_tests "$@"
