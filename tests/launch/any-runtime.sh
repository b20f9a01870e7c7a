# shellcheck shell=bash disable=SC2016 # the ranks' shells expand the variables
# What must hold on two hosts under every runtime. The calling script sets $runtime.
# shellcheck source=tests/launch/cluster.sh
. "$SOURCE_DIR/tests/launch/cluster.sh"

mpirun=(mpirun --runtime "${runtime:?}")

expect_two_ranks_on_each_host() {
    run "$@" actor whereabouts
    expect_sorted out {0,1}" of 4, among 2 on n1" {2,3}" of 4, among 2 on n2"
}

test_the_library_under_the_runtime_itself() {
    local options=(--allow-run-as-root --host 'n1:2,n2:2' --bind-to none)
    [ "$runtime" != srun ] || options=(--mpi=pmix --nodes=2)
    expect_two_ranks_on_each_host "$runtime" "${options[@]}" -n 4 \
        env LD_LIBRARY_PATH="${LD_LIBRARY_PATH:-}"
}

test_several_programs() {
    local second=1
    [ "$runtime" != srun ] || second=0
    run "${mpirun[@]}" --host n1,n2 actor appnum : actor appnum
    expect_sorted out "0 of 2 in program 0" "1 of 2 in program $second"
}

test_host_file() {
    printf 'localhost slots=2\r\nn2:2\r\n' >hosts
    expect_two_ranks_on_each_host "${mpirun[@]}" --hostfile hosts
}

test_options_are_carried_over() {
    mkdir 'a dir'
    local show='echo $(hostname) $MPI_LOCALRANKID/$MPI_LOCALNRANKS "${PWD##*/}" "$A,$B,$C" \
        $UCX_TLS $MPI_LITE_X ${UCX_MODULES-unset}'
    A='a "$b"' UCX_TLS=all MPI_LITE_X=x run "${mpirun[@]}" --host n2,n1 --tag-output --group-output \
        -x A -genv B b -n 2 -wdir 'a dir' sh -c "$show" : -env C c -wdir /tmp sh -c "$show"
    expect_lines out '[0] n2 0/2 a dir a "$b",b, all x unset' \
        '[1] n1 0/1 a dir a "$b",b, all x unset' '[2] n2 1/2 tmp a "$b",b,c all x unset'
}

test_arguments_never_reach_a_shell() {
    local arguments=('two words' '' '"' "'" '$(touch x);' '%41' : --mca a b -n 5 $'\xff')
    run "${mpirun[@]}" --host n2 -- printf '<%s>' "${arguments[@]}"
    expect_equal "$(<out)" "$(printf '<%s>' "${arguments[@]}")"
}

test_search_paths_are_the_users_not_the_runtimes() {
    run "${mpirun[@]}" --host n2 printenv PATH LD_LIBRARY_PATH
    expect_lines out "$PATH" "$(mpicc --showme:libdirs)/mpi-lite${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
}

test_binding_and_files() {
    HWLOC_SYNTHETIC='core:4 pu:1' run "${mpirun[@]}" --host n1,n2 -ppn 2 -x HWLOC_SYNTHETIC \
        --bind-to core --report-bindings --output-dir logs hostname
    grep 'is bound' err >bindings
    expect_sorted bindings "mpirun: rank "{"0 on n1 is bound to CPU 0","1 on n1 is bound to CPU 1"} \
        "mpirun: rank "{"2 on n2 is bound to CPU 0","3 on n2 is bound to CPU 1"}
    expect_equal "$(cat logs/{0..3}.out | xargs)" "n1 n1 n2 n2"
}

test_input() {
    run "${mpirun[@]}" --host n1,n2 actor prompt <<<Ada
    expect_match out 'Hello, Ada'
}

test_a_prompt_on_a_terminal() {
    start_on_terminal "${mpirun[*]} --host n1,n2 actor prompt"
    type_after 'Your name: ' 'Ada\n'
    finish 0
    expect_match out 'Hello, Ada'
}

test_ranks_listen_only_where_their_peers_are() {
    start "${mpirun[@]}" --host n1:2,n2:2 actor hold
    eventually has_lines out 4
    { ss -Hltnp && on_n2 ss -Hltnp; } >sockets
    # Slurm lets a socket of its own through to the ranks.
    awk '/"actor"/ && !/"slurmstepd"/ { print $4 }' sockets | cut -d : -f 1 | sort -u >listeners
    touch stop
    finish 0
    expect_lines listeners 10.9.9.1 10.9.9.2
}

test_abort() {
    expect_status 3 "${mpirun[@]}" --host n1,n2 actor abort 3
    expect_match err 'rank 1.* called MPI_Abort with error code 3'
}

test_a_failing_rank_is_named_with_its_host() {
    expect_status 5 "${mpirun[@]}" --host n1:2,n2:2 actor exit 5
    expect_match err '^mpirun: rank 3 on n2 exited with status 5$'
}

test_killing_a_rank() {
    start "${mpirun[@]}" --host n1,n2 actor hold
    eventually has_lines out 2
    on_n2 kill -KILL "$(sed -n 's/^1 //p' out)"
    expect_failure_that_matches 'rank 1 on n2'
}

test_a_network_that_does_not_reach_a_host() {
    expect_status 70 "${mpirun[@]}" --host n1,n2 -x UCX_NET_DEVICES=a-vpn actor hello
    expect_match err 'on host n[12]: .*(unreachable|no route)'
}

test_nobody_waits_for_ever_for_a_rank_that_left() {
    start "${mpirun[@]}" --host n1,n2 actor desert exit 1
    expect_failure_that_matches 'rank 1.* without calling MPI_Finalize'
}

test_mistakes_are_explained() {
    local mistakes=$BUILD_DIR/tests/diagnose/mistakes
    start "${mpirun[@]}" --host n1:2,n2:2 "$mistakes" large_sends
    expect_failure_that_matches 'cycle: 0 -> 1 -> 2 -> 3 -> 0'
    start "${mpirun[@]}" --host n1,n2 "$mistakes" crossed_locks
    expect_failure_that_matches "Rank 1 holds an exclusive lock"
    start "${mpirun[@]}" --host n1,n2 "$mistakes" other_count
    expect_failure_that_matches 'rank 1  mistakes.c:[0-9]+  MPI_Reduce with MPI_SUM'
    start "${mpirun[@]}" --host n1,n2 --check "$mistakes" other_type
    expect_failure_that_matches 'rank 0  mistakes.c:[0-9]+  MPI_Send'
}

test_killing_mpirun() {
    start "${mpirun[@]}" --host n1,n2 actor hold
    eventually has_lines out 2
    kill -KILL "$job"
    finish 137
    eventually has_no_ranks
}

test_ctrl_c() {
    local pause answer='^  rank [0-3]  mistakes.c:[0-9]+  (outside MPI|MPI_)'
    for pause in 0.2 2 20; do # until the ranks answer in time
        rm -f keyboard
        start_on_terminal "${mpirun[*]} --report report.json --host n1:2,n2:2 \
            $BUILD_DIR/tests/diagnose/mistakes never_ends"
        eventually has_lines out 4
        sleep $pause
        printf '\003' >&3
        finish 130
        eventually has_no_ranks
        [ "$(grep -Ec "$answer" out)" != 4 ] || break
    done
    expect_equal "$(grep -Ec "$answer" out) answers" "4 answers"
    expect_match report.json '"severity": "error", "kind": "interrupt"'
}

# Tests run in alphabetical order, and none can follow this one.
test_zz_killing_a_host() {
    start "${mpirun[@]}" --host n1,n2 sh -c 'echo ready; exec sleep 1000'
    eventually has_lines out 2
    crash_n2
    # Slurm would take half a minute to notice.
    [ "$runtime" != srun ] || scontrol update nodename=n2 state=down reason=crashed
    expect_failure_that_matches 'n2|daemon'
}
