#!/usr/bin/env bash
# The MPI test programs again, with shared memory inside two hosts and TCP between them.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
need orterun
# shellcheck source=tests/launch/cluster.sh
. "$SOURCE_DIR/tests/launch/cluster.sh"
enter_cluster "$@"

test_programs_pass() {
    for name in completion intercommunicators matching moving_collectives reductions send_modes \
        topologies file_errors file_pointers file_views window_access window_epochs window_errors; do
        run mpirun --runtime orterun --host n1:2,n2:3 "$BUILD_DIR/tests/mpi/$name.mpi"
        expect_lines err
    done
}

test_gpu_programs_pass() {
    # shellcheck source=tests/cuda/use_test_driver.sh
    . "$SOURCE_DIR/tests/cuda/use_test_driver.sh"
    for name in device_buffers enqueue graphs; do
        run mpirun --runtime orterun --host n1:2,n2:1 "$BUILD_DIR/tests/cuda/$name.gpu"
        expect_lines err
    done
}

run_tests "$@"
