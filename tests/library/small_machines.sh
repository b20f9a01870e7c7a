#!/usr/bin/env bash
# Nothing is lost where shared memory is short, as in Docker, which gives /dev/shm 64 MB.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
PATH=$BUILD_DIR/tests/library:$PATH

unshare --map-root-user --mount true 2>/dev/null || skip "needs mount namespaces"

expect_with_shm() { # SIZE STATUS COMMAND...
    # shellcheck disable=SC2016 # for the inner shell
    expect_status "$2" unshare --map-root-user --mount \
        sh -c 'mount -t tmpfs -o "size=$0" tmpfs /dev/shm && exec "$@"' "$1" "${@:3}"
}

test_64_ranks_exchange_in_64_megabytes() {
    expect_with_shm 64m 0 mpirun -n 64 scenario all_to_all
}

test_early_messages_hold_no_shared_memory() {
    expect_with_shm 16m 0 mpirun -n 2 scenario early_messages
    expect_with_shm 16m 0 mpirun -n 2 scenario early_synchronous_messages
}

test_limit_on_file_size() {
    ulimit -f 8192
    run mpirun -n 8 scenario all_to_all
}

run_tests "$@"
