#!/usr/bin/env bash
# A deadlock ends the job with status 71, and shows where each rank is and what to try.
# shellcheck source=tests/diagnose/lib.sh
. "$SOURCE_DIR/tests/diagnose/lib.sh"

test_the_whole_report() {
    expect_status 71 mpirun -n 2 mistakes wrong_tag
    tr -s ' ' <err >report
    expect_lines report "mpi-lite: deadlock: no rank can go on" \
        " rank 0 $(location_of wrong_tag) MPI_Recv from rank 1, tag 20" \
        " rank 1 $(line_with 'MPI_Finalize();' "$here/scenes.h") MPI_Finalize" \
        " A message from rank 1 with tag 10 is waiting at rank 0. Should the tags match?" \
        " Rank 0 waits for rank 1, which has finished."
}

test_near_misses() {
    expect_one 71 3 wrong_peer 'rank 0 +@wrong_peer +MPI_Probe from rank 1, tag 0' \
        'from rank 2 with tag 0 .* Should the ranks match' '^  ranks 1-2 .* MPI_Finalize'
    expect_one 71 2 wrong_communicator 'from rank 1 of the communicator made at @copy' \
        'Should the communicators match'
    expect_one 71 3 rank_minus_one 'from any rank' 'is -1, which is MPI_ANY_SOURCE'
}

test_cycles() {
    expect_one 71 3 all_receive 'cycle: 0 -> 2 -> 1 -> 0\.' 'Each receives before it sends'
    expect_one 71 2 large_sends 'rank 1 +@send_first +MPI_Send to rank 0, tag 0, 400000 bytes' \
        'cycle: 0 -> 1 -> 0\.' 'a large one always does'
    expect_status 71 mistakes all_receive
    expect_report 'Rank 0 waits for itself'
}

test_ranks_that_are_stuck_alike_share_a_line() {
    expect_one 71 40 all_receive '^  ranks 0-39 +@all_receive +MPI_Recv \(rank 0: from rank 39' \
        '0 -> 39 -> .* \.\.\. -> 1 -> 0\.'
    expect_equal "$(wc -l <err)" 4
}

test_requests() {
    expect_one 71 2 wait_all '@wait_all +MPI_Waitall for MPI_Irecv at @second_irecv from rank 1, tag 2'
    expect_one 71 2 wait_any '@wait_any +MPI_Waitany for MPI_Irecv at @second_irecv from'
}

test_skipped_collectives() {
    for shared in 0 1; do
        MPI_LITE_SHARED_COLLECTIVES=$shared expect_one 71 4 skipped_barrier \
            'ranks 0,2-3 +@skipped_barrier +MPI_Barrier on MPI_COMM_WORLD' 'rank 1 .* MPI_Finalize'
    done
    expect_one 71 2 skipped_ibarrier 'MPI_Wait for MPI_Ibarrier at @ibarrier on MPI_COMM_WORLD'
}

test_window_locks() {
    expect_one 71 2 crossed_locks "rank 0 +@crossed_locks +MPI_Win_lock for an exclusive lock on rank 1's" \
        "Rank 1 holds an exclusive lock on rank 1's window"
}

test_threads() {
    expect_one 71 2 all_threads_receive 'rank 1 +@in_thread +MPI_Recv from rank 0'
}

test_over_tcp() {
    UCX_TLS=tcp expect_one 71 3 large_sends 'cycle: 0 -> 1 -> 2 -> 0\.'
}

test_those_that_buffering_hides() {
    expect_silence mpirun -n 2 mistakes small_sends
    options=--check expect_one 71 2 small_sends 'rank 0 +@send_first +MPI_Send to rank 1, tag 0, 4 bytes' \
        'seem to work, because small messages are buffered'
    expect_silence mpirun -n 2 mistakes broadcast_overtakes
    options=--check expect_one 71 2 broadcast_overtakes 'rank 0 +@overtakes +MPI_Bcast with root 0' \
        'seem to work, because some ranks can leave a collective early'
}

run_tests "$@"
