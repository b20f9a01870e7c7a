#!/usr/bin/env bash
# Recording on two hosts whose clocks are a day apart, under each runtime that is installed.
# shellcheck source=tests/trace/lib.sh
. "$SOURCE_DIR/tests/trace/lib.sh"
# shellcheck source=tests/launch/cluster.sh
. "$SOURCE_DIR/tests/launch/cluster.sh"
need orterun
unshare --time true 2>/dev/null || skip "needs time namespaces"
[ -z "${CLUSTER:-}" ] || NAMESPACES+=(--time --monotonic 86400) # by now, only n2 is yet to be made
enter_cluster "$@"

runtimes=(orterun)
! command -v prterun >/dev/null || runtimes+=(prterun)
if command -v slurmctld slurmd srun munged | has_lines /dev/stdin 4; then
    start_slurm
    runtimes+=(srun)
fi

echo "runtimes: ${runtimes[*]}"

test_the_clocks_differ() {
    on_n2 cat /proc/self/timens_offsets >there
    ! cmp -s there /proc/self/timens_offsets || fail "both hosts have one clock"
}

test_messages_between_hosts() {
    for runtime in "${runtimes[@]}"; do
        run mpirun --runtime "$runtime" --host n1,n2:2 -x ROUNDS=8 --profile --trace run.json \
            scenes laps
        expect_message_count 24
        expect_match err "^  $(at lap_send) +MPI_Send +24 "
        expect_match run.json 'rank 2 on n2'
        expect_match err 'for the ([0-9.]+ [mu]s|[0-9]{1,2}\.[0-9]+ s) after'
    done
}

test_a_rank_that_cannot_reach_mpirun_runs_all_the_same() {
    local secret=0123456789abcdef0123456789abcdef
    MPI_LITE_COLLECTOR="0 1 $secret $secret n1 10.9.9.1" run mpirun --runtime orterun --host n2 \
        scenes sends_first
    expect_match err 'rank 0 on n2 is not recorded: it cannot reach port 1 of n1'
}

expect_both_stuck_calls() { # RUNTIME
    start mpirun --runtime "$1" --host n2,n1 --trace run.json scenes wrong_tag
    expect_failure_that_matches 'mpi-lite: deadlock'
    expect_unfinished "0 MPI_Recv $(at stuck)" "1 MPI_Finalize $(finalize_at)"
}

# The runtimes kill the ranks' supervisors at once.
test_a_deadlock_between_hosts() {
    for runtime in "${runtimes[@]}"; do
        retried expect_both_stuck_calls "$runtime"
    done
}

run_tests "$@"
