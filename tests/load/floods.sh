#!/usr/bin/env bash
# Messages that come faster than they are received all arrive, in a container's default limits.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
enter_container "$@"
ulimit -n 1024

expect_small_flood() { # MESSAGES WORD...
    measure 2 flood "$@"
    expect_at_most KiB "$kib" $((128 * 1024))
}

test_to_a_receiver_that_is_asleep() {
    expect_small_flood "$(sized 100000 1000000)" asleep
    expect_small_flood "$(sized 100000 1000000)" asleep derived
}

test_to_a_receiver_that_is_busy_inside_mpi() {
    expect_small_flood 1000000 busy
    ! soaking || expect_small_flood 1000000 busy derived
}

# No sender may be held back for good.
test_to_a_receiver_that_waits_for_the_last_message() {
    measure 2 flood "$(sized 300000 1000000)" blocked
}

test_synchronous() {
    expect_small_flood "$(sized 10000 1000000)" busy ssend
    expect_small_flood "$(sized 10000 1000000)" asleep ssend derived
}

# The program itself keeps all these alive, so only their shared memory is bounded.
test_nonblocking_synchronous() {
    measure 2 flood "$(sized 20000 1000000)" blocked issend
    measure 4 flood "$(sized 5000 100000)" blocked issend derived
}

test_among_64_ranks() {
    measure 64 all-to-all 2048 issend
    ! soaking || measure 64 all-to-all 30000
    ! soaking || MPI_LITE_SHARED_COLLECTIVES=0 measure 64 all-to-all 2048
}

run_tests "$@"
