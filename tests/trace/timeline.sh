#!/usr/bin/env bash
# What --trace records, as run.json shows it. browser.sh looks at the page.
# shellcheck source=tests/trace/lib.sh
. "$SOURCE_DIR/tests/trace/lib.sh"
mpirun=(mpirun --trace run.json)

test_each_send_meets_its_own_receive() {
    local size expected=()
    for size in {1..9}; do
        expected+=("0 1 $size $(at "gets_$size")")
    done
    for check in 0 1; do
        MPI_LITE_CHECK=$check run "${mpirun[@]}" -n 2 scenes every_way
        expect_lines err
        list_messages
        expect_lines messages "${expected[@]}"
    done
}

test_collectives_are_tied() {
    run "${mpirun[@]}" -n 3 scenes collectives
    awk "$FIELDS"'/"collective"/ { tie = field("collective"); name[tie] = field("name")
                                   ranks[tie] = ranks[tie] " " field("pid") - 1 }
                  END { for (tie in name) print name[tie] ranks[tie] }' run.json >ties
    expect_sorted ties 'MPI_Allreduce 0' 'MPI_Allreduce 1 2' MPI_{Bcast,Igather,Scatterv}' 0 1 2'
}

test_threads_get_lanes_of_their_own() {
    run "${mpirun[@]}" -n 2 scenes threads
    expect_message_count 600
}

test_recording_changes_no_buffering() {
    run "${mpirun[@]}" -n 2 scenes sends_first
    expect_status 71 "${mpirun[@]}" --check -n 2 scenes sends_first
    expect_match err 'MPI_Send to rank 1, tag 0, 4 bytes'
}

test_a_burst_of_polls_is_one_event() {
    run "${mpirun[@]}" -n 1 scenes polls
    awk "$FIELDS"'/MPI_Iprobe/ { spans++; calls += field("calls") ? field("calls") : 1 }
                  END { print calls, (spans < calls) }' run.json >polls
    expect_lines polls '100000 1'
}

test_a_deadlock() {
    expect_status 71 "${mpirun[@]}" -n 2 scenes wrong_tag
    expect_match err 'MPI_Recv from rank 1, tag 20'
    expect_unfinished "0 MPI_Recv $(at stuck)" "1 MPI_Finalize $(finalize_at)"
    expect_match run.json '"never received".*"to":0,"tag":10'
    expect_message_count 2
}

expect_rank_0_was_left_waiting() {
    expect_unfinished "0 MPI_Sendrecv $(at left)"
    expect_message_count 1
}

test_a_rank_dies() {
    FATE=crash expect_status 139 "${mpirun[@]}" -n 2 scenes doomed
    expect_rank_0_was_left_waiting
    FATE=killed expect_status 137 "${mpirun[@]}" -n 2 scenes doomed
    expect_rank_0_was_left_waiting
}

test_mpirun_is_killed() {
    start "${mpirun[@]}" -n 2 scenes doomed
    eventually grep -q ready out
    kill -KILL "$job"
    finish 137 2>/dev/null
    eventually grep -qx ']}' run.json
    expect_rank_0_was_left_waiting
}

test_a_time_out() {
    for seconds in 0.5 5 30; do # until the ranks have had the time to start
        expect_status 124 "${mpirun[@]}" --timeout $seconds -n 2 scenes doomed
        ! grep -q 'outside MPI, after MPI_Recv' err || break
    done
    expect_rank_0_was_left_waiting
}

# Rank 1's clock is behind, and mpirun does not know it.
test_no_message_goes_back_in_time() {
    local behind=(unshare --time --monotonic -3)
    "${behind[@]}" true 2>/dev/null || skip "needs time namespaces"
    ROUNDS=20 run "${mpirun[@]}" -n 1 scenes laps : -n 1 "${behind[@]}" scenes laps
    expect_message_count 40
}

test_past_the_cap_the_totals_stay_right() {
    ROUNDS=10000 run mpirun --trace run.html --profile -n 1 scenes laps : -n 1 scenes laps
    expect_no_match err 'leaves out'
    ROUNDS=600000 run mpirun --trace run.html --profile -n 1 scenes laps
    expect_match err "first 2000000 events, and leaves out 400003 more"
    expect_match err 'MPI_Send +600000 +60.0 MB'
}

test_files_that_will_not_do() {
    cp "$(command -v scenes)" .
    expect_error 2 "ends in .html or .json, not 'scenes'" mpirun --trace scenes laps
    expect_error 2 "cannot write 'no/run.html'" mpirun --trace no/run.html scenes laps
    ln -s /dev/full full.html
    expect_error 125 'cannot write full.html: No space' mpirun -n 2 --trace full.html scenes laps
}

test_a_limit_on_file_sizes() {
    ulimit -f 20000
    run "${mpirun[@]}" -n 2 scenes laps
    expect_message_count 2
    ROUNDS=100000 expect_status 125 "${mpirun[@]}" -n 1 scenes laps
    expect_match err 'cannot write run.json: File too large'
    ulimit -f 100
    expect_error 125 'ulimit -f' mpirun --profile scenes laps
}

run_tests "$@"
