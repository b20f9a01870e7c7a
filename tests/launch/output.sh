#!/usr/bin/env bash
# What the ranks print, and what rank 0 reads.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

test_lines_are_never_split_mixed_or_lost() {
    for shape in '2000 80' '5 200000'; do
        read -r lines length <<<"$shape"
        run mpirun -n 4 actor chatter "$lines" "$length"
        awk '{ letter = substr($0, 1, 1); n[letter " " gsub(letter, "") " " length]++ }
            END { for (line in n) print line, n[line] }' out >counts
        expect_sorted counts {a,b,c,d}" $length 0 $lines"
    done
}

test_a_slow_line_stays_whole() {
    mkfifo turn
    run mpirun sh -c 'printf "slow "; echo >turn; sleep 0.2; echo line' \
        : sh -c 'read x <turn; echo quick'
    expect_sorted out quick "slow line"
}

test_stdout_and_stderr() {
    run mpirun -n 2 sh -c 'echo out; echo err >&2'
    expect_lines out out out
    expect_lines err err err
    run sh -c 'mpirun -n 1 sh -c "echo 1; echo 2 >&2; echo 3" 2>&1'
    expect_lines out 1 2 3
}

test_unfinished_last_lines_do_not_mix() {
    run mpirun -n 3 printf x
    expect_equal "$(<out)" $'x\nx\nx'
}

test_lines_appear_while_the_job_runs() {
    start mpirun -n 3 actor hold
    eventually has_lines out 3
    touch stop
    finish 0
}

test_a_prompt_shows_before_its_scanf() {
    mkfifo keyboard
    exec 3<>keyboard
    start mpirun -n 3 actor prompt <&3
    eventually grep -qx 'Your name: ' out
    echo Ada >&3
    finish 0
    expect_match out 'Hello, Ada$'
}

test_a_prompt_does_not_hold_up_other_ranks() {
    mkfifo keyboard
    exec 3<>keyboard
    start mpirun sh -c 'printf "Go? "; read x' \
        : sh -c 'until [ -s out ]; do sleep 0.02; done; echo news' <&3
    eventually has_lines out 2
    echo >&3
    finish 0
    expect_lines out "Go? " news
}

test_a_reader_that_has_had_enough_ends_the_job() {
    expect_status 141 bash -c 'set -o pipefail; mpirun -n 1 yes : -n 2 sleep 1000 | head -n 2'
    expect_lines out y y
    expect_lines err
}

test_a_slow_reader_loses_nothing() {
    run sh -c 'mpirun -n 2 seq 20000 | (sleep 0.8; wc -l)'
    expect_lines out 40000
}

test_a_full_disk_is_an_error() {
    expect_error 125 'cannot write the output: No space' sh -c 'mpirun -n 2 echo >/dev/full'
}

test_closed_streams() {
    run sh -c 'mpirun -n 2 actor hello <&- >&- 2>&-'
}

test_tags() {
    run mpirun -n 2 --tag-output sh -c 'printf "a\n\nb"; echo c >&2'
    expect_sorted out "[0] " "[0] a" "[0] b" "[1] " "[1] a" "[1] b"
    expect_sorted err "[0] c" "[1] c"
}

# Rank 1 prints more than a pipe holds before rank 0 prints anything.
test_grouping() {
    mkfifo turn
    run mpirun --group-output sh -c 'read x <turn; seq 3' : sh -c 'seq 4 50000; echo >turn' \
        : echo 50001
    seq 50001 | cmp - out
}

test_a_file_for_each_rank() {
    run mpirun -n 2 --output-dir 'logs/run 1' sh -c 'echo out $PMI_RANK; echo err $PMI_RANK >&2'
    expect_lines out
    cat 'logs/run 1'/{0,1}.{out,err} >all
    expect_lines all "out 0" "err 0" "out 1" "err 1"
    expect_error 125 'cannot create all/x' mpirun --output-dir all/x true
}

test_input_reaches_rank_0_intact() {
    head -c 20000000 /dev/urandom >input
    run mpirun -n 3 cat <input
    cmp input out
    run sh -c 'cat input | mpirun -n 3 cat'
    cmp input out
}

test_ranks_get_the_users_descriptors_and_no_others() {
    local list='ls /proc/self/fd | paste -s -d " "'
    exec 7</dev/null
    run mpirun -n 16 actor hello : sh -c "$list >list; exec actor hello"
    expect_lines list "$(sh -c "$list")"
}

run_tests "$@"
