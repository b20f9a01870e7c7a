#!/usr/bin/env bash
# Two hosts under Slurm.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

runtime=srun
need slurmctld slurmd srun munged
# shellcheck source=tests/launch/any-runtime.sh
. "$SOURCE_DIR/tests/launch/any-runtime.sh"
enter_cluster "$@"
start_slurm

test_srun_without_pmix_is_refused() {
    expect_status 70 srun --mpi=none --nodes=2 actor hello
    expect_no_match out 'of 1'
    expect_match err 'srun --mpi=pmix'
}

test_an_allocation_gives_the_hosts() {
    expect_two_ranks_on_each_host salloc --quiet --nodes=2 --ntasks-per-node=2 mpirun
    expect_lines err
    expect_two_ranks_on_each_host salloc --quiet --nodes=2 --ntasks-per-node=1 mpirun -ppn 2
    expect_lines err
}

test_a_batch_job() {
    sbatch --quiet --nodes=2 --ntasks=2 --output=out --wrap='mpirun actor whereabouts; touch over'
    eventually test -e over
    expect_sorted out "0 of 2, among 1 on n1" "1 of 2, among 1 on n2"
}

if [ -n "${MPI_ABI_HEADER:-}" ]; then
    test_mpichs_binary_runs_here() {
        local mpich=${MPI_ABI_HEADER%/include/*}
        MPICH_CC=cc run "$mpich/bin/mpicc_abi" "$SOURCE_DIR/tests/launch/whose.c" -o whose \
            "-Wl,--enable-new-dtags,-rpath,$mpich/lib"
        LD_LIBRARY_PATH=$BUILD_DIR/.libs run srun --mpi=pmix --nodes=2 -n 4 ./whose
        expect_sorted out {0..3}" of 4 on mpi-lite"
    }
fi

run_tests "$@"
