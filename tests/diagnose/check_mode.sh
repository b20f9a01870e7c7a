#!/usr/bin/env bash
# What --check finds, beside the deadlocks that buffering hides.
# shellcheck source=tests/diagnose/lib.sh
. "$SOURCE_DIR/tests/diagnose/lib.sh"
options=--check

test_types_that_differ() {
    expect_silence mpirun -n 2 mistakes other_type
    expect_one 70 2 other_type 'rank 0 sends 1 of MPI_INT, but this rank takes them as 1 of MPI_FLOAT' \
        'rank 1 +@takes_float +MPI_Recv' 'rank 0 +@sends_int +MPI_Send'
    expect_one 70 2 other_field_order 'begins with MPI_INT, but .* begins with MPI_FLOAT' \
        'rank 0 +@other_field_order +MPI_Bcast'
}

test_collectives_show_both_sides_on_any_path() {
    for shared in 1 0; do
        export MPI_LITE_SHARED_COLLECTIVES=$shared
        expect_one 70 2 other_collective '@barrier +MPI_Barrier' '@bcast +MPI_Bcast'
        expect_one 70 2 all_are_root 'root = ., but rank . gave root = ' 'rank 0 +@all_are_root' 'rank 1 +@all_are_root'
        expect_one 70 2 other_field_order MPI_ERR_TYPE 'rank 0 +@other_field_order +MPI_Bcast'
    done
    expect_one 70 2 other_nonblocking '@ibcast +MPI_Ibcast' 'MPI_Ibarrier'
}

test_a_loop_of_collectives_hides_nothing() {
    expect_silence mpirun -n 3 mistakes late_reduce_overtakes
    expect_one 71 3 late_reduce_overtakes 'ranks 0-1 +@late_overtakes +MPI_Reduce with MPI_SUM and root 0' \
        'some ranks can leave a collective early'
    expect_one 70 2 late_second_root 'root = 1, but rank 0 gave root = 0' 'rank 0 +@late_root' 'rank 1 +@late_root'
    expect_one 70 3 late_other_type 'rank 0 sends 2 of MPI_INT, but this rank takes them as 2 of MPI_FLOAT' \
        'rank 2 +@late +MPI_Scatterv' 'rank 0 +@late +MPI_Scatter'
}

test_a_posted_receive_lets_just_one_send_go() {
    local cpu
    cpu=$(taskset -cp $$ | sed 's/.*[ ,-]//') # on one core, senders look for posted receives
    expect_silence mpirun -n 2 mistakes third_send_is_early
    expect_status 71 taskset -c "$cpu" mpirun --check -n 2 mistakes third_send_is_early
    expect_report 'rank 0 +@third_send +MPI_Send to rank 1'
}

test_buffers_in_use() {
    expect_one 0 2 changed_buffer 'MPI_Isend: its buffer was changed' '@isend +MPI_Isend' '@wait +MPI_Wait'
    expect_one 0 2 overlapping_receives '@overlaps +MPI_Irecv writes' '@first_of_two +MPI_Irecv writes'
}

test_one_sided_accesses() {
    expect_status 70 mpirun --check -n 2 mistakes changed_origin
    expect_report 'MPI_Put: its buffer was changed' @origin '@fence +MPI_Win_fence completed it' \
        "origin's 1 of MPI_INT and the target's 1 of MPI_FLOAT" @get
}

test_leaks() {
    expect_silence mpirun -n 2 mistakes leaks
    run mpirun --check -n 2 mistakes leaks
    expect_reports 3
    expect_report '1 communicator was never freed' '@leaks_comm +MPI_Comm_dup made it' \
        '3 datatypes were never freed' '@struct' '1 persistent request was' '@leaks_request'
}

test_thread_levels() {
    expect_one 0 2 not_the_main_thread 'only from the thread that started MPI' '@ask_size'
    for _ in {1..30}; do # the threads race for the debug information too
        expect_one 70 1 two_threads_at_once 'another thread is in MPI too' '@ask_size' '@in_thread'
    done
}

test_variables_that_are_too_small() {
    timeout "$PATIENCE" mpirun --check -n 2 mistakes small_variable 2>err || true # it may well crash
    expect_report "5 of MPI_INT, which take 20 bytes, but the variable 'record' has 16 from there on" \
        '@broadcast' "recvbuf is 2 of MPI_INT, .* 'parts' has 4$" '@small_variable'
}

test_variables_of_other_types() {
    run mpirun --check -n 2 mistakes wrong_variable_type
    expect_reports 3
    expect_report "MPI_FLOAT in the variable 'weights', where there is double" \
        "MPI_INT in the target of 'counts', where there is long" '@on_heap' \
        "'rows', where there is pointer" '@rows'
}

test_variables_are_checked_to_the_end_of_a_loop() {
    run mpirun --check -n 1 mistakes late_variable_mistakes
    expect_reports 3
    expect_report "12 of MPI_INT, .* 'grid' has 40 from there on" '@last_row' \
        "at byte 316 of the variable 'particles', where there is float" \
        "MPI_INT in the variable 'weights', where there is double"
}

test_seeds_shuffle_a_race() {
    local seed
    for seed in $(seq 100); do
        expect_silence mpirun --seed "$seed" -n 4 mistakes race
        sort -u -o orders out <(cat orders 2>/dev/null || true)
        ! has_lines orders 5 || return 0
    done
    fail "100 seeds gave fewer than 5 of the 6 orders"
}

test_a_variable_does_the_same() {
    MPI_LITE_CHECK=1 options='' expect_one 70 2 other_type MPI_ERR_TYPE
}

run_tests "$@"
