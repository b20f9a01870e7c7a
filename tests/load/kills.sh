#!/usr/bin/env bash
# Any rank may be killed at any moment: the job ends, names it, and leaves nothing behind.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
enter_container "$@"

# UCX prints them itself, when a peer dies as they connect over TCP.
drop_ucx_assertions() {
    sed -i '/^\[.*\] .*Assertion /d' err
}

expect_only_blamed() { # RANK
    expect_lines err "mpirun: rank $1 was killed by signal 9 (Killed)"
}

kill_at_random() { # PHASE LONGEST-DELAY-IN-MICROSECONDS
    local kills slowest=0 ranks victim delay transport
    kills=$(sized 4 "${KILLS:-200}")
    RANDOM=${SEED:-1}
    mkdir temporary
    for ((i = 0; i < kills; i++)); do
        ranks=$((2 + RANDOM % 7)) victim=$((RANDOM % ranks)) delay=$((RANDOM * $2 / 32768))
        # Over TCP the others notice the death themselves, and must not take the blame.
        transport=()
        ((i % 4 < 3)) || transport=(-x UCX_TLS=tcp -x MPI_LITE_SHARED_COLLECTIVES=0)
        TMPDIR=$PWD/temporary timed expect_status 137 \
            mpirun -n $ranks "${transport[@]}" doomed $victim "$1" $delay
        ((${#transport[@]} == 0)) || drop_ucx_assertions
        expect_only_blamed $victim
        expect_nothing_left
        expect_equal "$(ls -A temporary)" ""
        slowest=$((elapsed > slowest ? elapsed : slowest))
    done
    echo "  $kills kills in $1: the slowest job took $slowest ms"
    expect_time_at_most milliseconds $slowest 2000
}

test_in_start_up() {
    kill_at_random start-up 20000
}

test_in_communication() {
    kill_at_random communication 50000
}

test_in_shutdown() {
    kill_at_random shutdown 3000
}

test_an_abort_in_ucx_leaves_the_blame_with_the_dead_peer() {
    expect_status 137 mpirun -n 2 doomed 1 assertion 100000
    drop_ucx_assertions
    expect_only_blamed 1
}

run_tests "$@"
