#!/usr/bin/env bash
# Two hosts whose network loses packets, or fails altogether.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
need orterun nft
# shellcheck source=tests/launch/cluster.sh
. "$SOURCE_DIR/tests/launch/cluster.sh"
enter_cluster "$@"
nft flush ruleset || skip "needs nftables in the kernel"

mend_network() {
    nft flush ruleset
    on_n2 nft flush ruleset
}

# Packets are dropped where they arrive, so that their sender learns nothing.
lose_packets() { # PERCENT
    local rules="table inet loss { chain in { type filter hook input priority 0
        iifname lan numgen random mod 100 >= $((100 - $1)) counter drop; }; }"
    nft --file - <<<"$rules"
    on_n2 nft --file - <<<"$rules"
}

packets_lost() {
    { nft list ruleset && on_n2 nft list ruleset; } |
        awk '/counter/ { sum += $(NF - 3) } END { print sum }'
}

test_lost_packets_change_no_answer() {
    local program
    lose_packets "$(sized 1 3)"
    for program in $(sized schedules 'schedules collectives datatypes'); do
        ROUNDS=$(sized 8 20) run mpirun --runtime orterun --host n1:2,n2:2 -x ROUNDS \
            "$BUILD_DIR/tests/property/$program.mpi"
    done
    until (($(packets_lost) > 0)); do
        run mpirun --runtime orterun --host n1,n2 workload messages 100
    done
    echo "  $(packets_lost) packets were lost"
}

# TCP sends no keep-alive while it has data to repeat.
runtime_is_silent() {
    ! { ss -Htnp && on_n2 ss -Htnp; } | awk '$3 > 0' | grep -v '"actor"'
}

cut_off_a_host() { # RUNTIME
    mend_network
    soaking || export {OMPI,PRTE}_MCA_oob_tcp_keepalive_{time=1,intvl=1,probes=1}
    start mpirun --runtime "$1" --host n1,n2 actor hold
    eventually has_lines out 2
    eventually runtime_is_silent
    lose_packets 100
    timed eventually is_gone "$job"
    expect_failure_that_matches 'n2|lost'
    eventually has_no_ranks
    echo "  $1 ended the job after $elapsed ms"
}

test_orterun_ends_the_job_of_a_host_that_is_cut_off() {
    cut_off_a_host orterun
}

if command -v prterun >/dev/null; then
    test_prterun_ends_the_job_of_a_host_that_is_cut_off() {
        cut_off_a_host prterun
    }
fi

run_tests "$@"
