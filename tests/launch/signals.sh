#!/usr/bin/env bash
# Stopping mpirun stops the job. `make soak` sets SOAK, and then the time counts too.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

# SIGNAL STATUS, for a job whose four ranks print their process ids last on a line.
expect_signal_to_end_job() {
    eventually has_lines out 4
    mapfile -t pids < <(awk '{ print $NF }' out)
    local began
    began=$(milliseconds)
    kill -s "$1" "$job"
    eventually is_gone "${pids[@]}"
    [ -z "${SOAK:-}" ] || (($(milliseconds) - began < 2000)) || fail "SIG$1 left ranks alive for 2 s"
    finish "$2"
}

test_each_signal() {
    for signal in INT TERM HUP KILL; do
        mkdir "tmp-$signal"
        start env --default-signal TMPDIR="$PWD/tmp-$signal" mpirun -n 4 actor hold
        expect_signal_to_end_job $signal $((128 + $(kill -l $signal)))
        [ $signal = KILL ] || expect_match err "stopped by signal $(kill -l $signal) "
        rmdir "tmp-$signal"
    done
}

test_ranks_that_ignore_sigterm() {
    start mpirun -n 4 sh -c 'trap "" TERM; echo $$; exec sleep 1000'
    expect_signal_to_end_job TERM 143
}

test_sigkill_reaches_what_a_wrapper_script_started() {
    start mpirun -n 4 sh -c 'setsid sleep 1000 & echo $!; wait'
    expect_signal_to_end_job KILL 137
}

test_sigkill_to_the_supervisor_too() {
    start mpirun -n 4 sh -c 'echo $PPID $$; exec sleep 1000'
    eventually has_lines out 4
    read -r supervisor _ <out
    kill -STOP "$supervisor"
    kill -KILL "$job" "$supervisor"
    mapfile -t pids < <(awk '{ print $NF }' out)
    eventually is_gone "${pids[@]}"
    finish 137
}

test_ranks_start_with_ordinary_signals() {
    run env --default-signal mpirun -n 1 cat /proc/self/status
    expect_match out '^SigBlk:.0+$'
    expect_match out '^SigIgn:.0+[01][08]0{7}$' # signals 32 and 33 are the C library's
    # UCX would take SIGHUP for itself.
    start env --default-signal mpirun -n 1 actor hold
    eventually has_lines out 1
    kill -HUP "$(cut -d ' ' -f 2 out)"
    finish 129
}

test_nohup() {
    start nohup mpirun -n 2 actor hold
    eventually has_lines out 2
    kill -HUP "$job"
    touch stop
    finish 0
}

test_sigusr1_is_passed_on() {
    start mpirun -n 2 sh -c 'trap "echo saved; exit" USR1; echo ready; while sleep 0.02; do :; done'
    eventually has_lines out 2
    kill -USR1 "$job"
    finish 0
    expect_sorted out ready ready saved saved
}

run_tests "$@"
