#!/usr/bin/env bash
# Files on a disk that fills, on a file system that is not written through mappings, and without root.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

unshare --map-root-user --mount true 2>/dev/null || skip "needs mount namespaces"

run_on() { # TYPE OPTIONS COMMAND...
    mkdir -p disk
    # shellcheck disable=SC2016 # for the inner shell
    run unshare --map-root-user --mount \
        sh -c 'mount -t "$0" -o "$1" none disk && cd disk && shift && exec "$@"' "$@"
}

test_full_disk_is_an_error_and_no_crash() {
    run_on tmpfs size=1500k mpirun -n 3 "$BUILD_DIR/tests/library/full_disk"
}

test_file_system_of_unknown_kind() {
    run_on ramfs rw mpirun -n 3 "$BUILD_DIR/tests/mpi/file_views.mpi"
}

# Root is never denied permission.
test_errors_of_an_ordinary_user() {
    run unshare --map-user=1000 --map-group=1000 mpirun -n 3 "$BUILD_DIR/tests/mpi/file_errors.mpi"
}

run_tests "$@"
