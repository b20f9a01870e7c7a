#!/usr/bin/env bash
# A correct program gets no report. `make soak` sets SOAK, for many more seeds.
# shellcheck source=tests/diagnose/lib.sh
. "$SOURCE_DIR/tests/diagnose/lib.sh"

test_ranks_that_take_their_time() {
    for scene in sleeps holds_lock late_thread late_completion; do
        expect_silence mpirun -n 3 innocent $scene
    done
    expect_silence sh -c '(sleep 0.5; echo x) | mpirun -n 3 innocent reads_input'
}

test_persistent_requests_are_complete_between_rounds() {
    expect_silence mpirun -n 2 innocent keeps_partitions
}

test_freed_requests_still_meet() {
    for _ in {1..5}; do
        expect_silence mpirun -n 2 innocent frees_both_sides
        expect_silence mpirun --check -n 2 innocent frees_both_sides
    done
}

test_a_slow_network() {
    local slow_down='ip link set lo up && tc qdisc add dev lo root tbf rate 3mbit burst 70k latency 9s'
    unshare --net sh -c "$slow_down" || skip "needs a network namespace, and tbf in the kernel"
    UCX_TLS=tcp expect_silence unshare --net sh -c "$slow_down && exec mpirun -n 3 innocent transfers"
}

stop_ranks_at_random() {
    local pids pid
    eventually has_lines out 4
    mapfile -t pids <out
    until is_gone "$job"; do
        pid=${pids[RANDOM % 4]}
        kill -STOP "$pid" 2>/dev/null || true
        sleep "0.$((RANDOM % 3))$((RANDOM % 10))"
        kill -CONT "$pid" 2>/dev/null || true
        sleep "0.0$((RANDOM % 10))"
    done
}

test_random_delays_and_pauses() {
    local ways=(UCX_TLS=tcp MPI_LITE_SHARED_COLLECTIVES={1,0} MPI_LITE_SEED=7) seed
    for seed in $(seq "$([ -n "${SOAK:-}" ] && echo 40 || echo 4)"); do
        RANDOM=$seed
        start env SEED="$seed" ROUNDS=10 "${ways[seed % 4]}" mpirun --timeout "$PATIENCE" -n 4 innocent dawdles
        stop_ranks_at_random
        finish 0
        expect_lines err
    done
}

test_what_check_mode_must_let_pass() {
    for scene in equivalent_types unusual_variables shared_buffers handles_errors harmless_thread \
        truncates many_pending_sends; do
        expect_silence mpirun --check -n 3 innocent $scene
    done
}

test_check_mode_changes_no_result() {
    for name in attributes communicators completion datatypes file_pointers file_views intercommunicators \
        moving_collectives operators reductions sessions special_requests threads topologies \
        window_access window_epochs; do
        expect_silence mpirun --check -n 3 "$BUILD_DIR/tests/mpi/$name.mpi"
    done
    for name in collectives datatypes schedules; do
        expect_silence mpirun --check -n 3 "$BUILD_DIR/tests/property/$name.mpi"
    done
}

run_tests "$@"
