#!/usr/bin/env bash
# Above 16 ranks, outboxes and parcel areas are smaller, and a large Scatter goes as messages.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

test_collectives() {
    run mpirun --strict -n 18 "$BUILD_DIR/tests/property/collectives.mpi"
}

test_large_messages() {
    run mpirun --strict -n 18 "$BUILD_DIR/tests/mpi/large_messages.mpi"
}

run_tests "$@"
