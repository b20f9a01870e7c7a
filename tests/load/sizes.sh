#!/usr/bin/env bash
# Large jobs work, memory stays flat over long ones, and costs grow no faster than the work.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"

test_a_rank_is_small() {
    for ranks in 1 4 $(sized '' 64); do
        measure "$ranks" nothing 0
        expect_at_most 'KiB a rank' $((kib / ranks)) $((16 * 1024))
    done
}

test_sends_received_in_reverse() {
    measure 2 reverse 50000
    expect_time_at_most milliseconds "$elapsed" 1000
    measure 2 reverse 5000 large
}

test_communicators_at_once() {
    measure 4 communicators-at-once 5000
}

expect_flat() { # WORKLOAD COUNT
    measure 2 "$1" $(($2 / 10))
    local before=$kib
    measure 2 "$1" "$2"
    expect_at_most "KiB gained over $1" $((kib - before)) 2048
}

test_memory_stays_flat() {
    expect_flat messages "$(sized 200000 5000000)"
    expect_flat requests "$(sized 100000 2000000)"
    expect_flat datatypes "$(sized 100000 5000000)"
    expect_flat communicators "$(sized 100000 1000000)"
    PATIENCE=$(sized "$PATIENCE" 300)
    expect_flat windows "$(sized 40000 1000000)"
}

# Sets $least_time and $least_kib. Rank counts cost the job's time, and all else the work's.
best_of_three() { # RANKS WORKLOAD COUNT
    local time
    least_time=
    for _ in 1 2 3; do
        measure "$@" >/dev/null
        time=$microseconds
        [ "$2" != nothing ] || time=$((elapsed * 1000))
        [ -n "$least_time" ] && ((least_time <= time)) || least_time=$time least_kib=$kib
    done
}

# The larger job falls out of the caches, so it may take twice its share. Quadratic would be 100.
expect_linear() { # 'RANKS WORKLOAD COUNT' 'THE SAME, TEN TIMES AS LARGE'
    local small large
    read -ra small <<<"$1"
    read -ra large <<<"$2"
    best_of_three "${small[@]}"
    local time=$least_time memory=$least_kib
    best_of_three "${large[@]}"
    echo "  from '$1' to '$2': $time to $least_time us, $memory to $least_kib KiB"
    expect_at_most microseconds "$least_time" $((20 * time))
    expect_at_most KiB "$least_kib" $((11 * memory))
}

if soaking; then
    test_256_ranks() {
        measure 256 nothing 0
        expect_time_at_most milliseconds "$elapsed" 5000
    }

    test_a_message_beyond_two_gibibytes() {
        measure 2 huge-message 2560
    }

    test_ten_times_the_size() {
        expect_linear '2 requests-at-once 10000' '2 requests-at-once 100000'
        expect_linear '2 reverse 5000' '2 reverse 50000'
        expect_linear '2 collectives-at-once 2000' '2 collectives-at-once 20000'
        expect_linear '2 communicators-at-once 5000' '2 communicators-at-once 50000'
        expect_linear '2 type-elements 100000' '2 type-elements 1000000'
        expect_linear '25 nothing 0' '250 nothing 0'
        expect_linear '4 lines 20000' '4 lines 200000'
    }
fi

run_tests "$@"
