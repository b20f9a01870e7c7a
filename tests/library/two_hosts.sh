#!/usr/bin/env bash
# The MPI test programs again, with shared memory inside two hosts and TCP between them.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
need orterun
# shellcheck source=tests/launch/cluster.sh
. "$SOURCE_DIR/tests/launch/cluster.sh"
enter_cluster "$@"

# orterun itself warns when it loses a harmless race with the ssh that it starts.
expect_no_complaint() {
    sed -i '/plm:rsh: Warning: setpgid/d' err
    expect_lines err
}

test_programs_pass() {
    for name in completion intercommunicators large_messages matching moving_collectives \
        reductions send_modes topologies file_errors file_pointers file_threads file_views \
        window_access window_atomics window_epochs window_errors window_threads; do
        run mpirun --runtime orterun --host n1:2,n2:3 "$BUILD_DIR/tests/mpi/$name.mpi"
        expect_no_complaint
    done
}

# Ranks go round the slots again, so the hosts take turns, with runs of ranks of several lengths.
test_collectives_in_tiers() {
    for ranks in 4 10; do
        run mpirun --runtime orterun --host n1:1,n2:3 -n $ranks "$BUILD_DIR/tests/property/collectives.mpi"
        expect_no_complaint
    done
}

test_a_scatter_with_room_to_spare_goes_on() {
    run mpirun --runtime orterun --host n1:1,n2:2 "$BUILD_DIR/tests/diagnose/mistakes" roomy_scatter
    expect_match err 'warning: rank 2: MPI_Scatter: rank 0 sends 4 bytes, but .* 400000'
}

test_a_host_with_other_settings_is_refused() {
    expect_status 70 mpirun --runtime orterun --host n1,n2 -n 1 actor hello : \
        -env MPI_LITE_SHARED_COLLECTIVES 0 actor hello
    expect_match err 'rank 1: .*has MPI_LITE_SHARED_COLLECTIVES=0, but rank 0 has'
}

test_leak_checkers_are_silent() {
    build_program "$SOURCE_DIR/tests/library/student.c" student -fsanitize=address
    run mpirun --runtime orterun --host n1,n2 ./student
    expect_no_complaint
}

test_gpu_programs_pass() {
    # shellcheck source=tests/cuda/use_test_driver.sh
    . "$SOURCE_DIR/tests/cuda/use_test_driver.sh"
    for name in device_buffers enqueue graphs; do
        run mpirun --runtime orterun --host n1:2,n2:1 "$BUILD_DIR/tests/cuda/$name.gpu"
        expect_no_complaint
    done
}

run_tests "$@"
