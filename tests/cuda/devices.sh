#!/usr/bin/env bash
# Every compute mode, on the test driver; and machines with no device or no driver.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
# shellcheck source=tests/cuda/use_test_driver.sh
. "$SOURCE_DIR/tests/cuda/use_test_driver.sh"
PATH=$BUILD_DIR/tests/cuda:$PATH

# MODES SETTING...: runs a rank for each setting, which is VARIABLE=VALUE or - for none.
choose() {
    local setting ranks=()
    for setting in "${@:2}"; do
        ranks+=(: -n 1 env "${setting/#-/NOTHING=}" "TEST_CUDA_DEVICES=$1" chooser)
    done
    run mpirun "${ranks[@]:1}"
}

expect_devices() { # DEVICE...
    local device lines=()
    for device; do
        lines+=("rank ${#lines[@]}: device $device")
    done
    expect_sorted out "${lines[@]}"
}

expect_one_error() { # RANKS PATTERN
    expect_equal "$(wc -l <out) lines, $(sort -u out | wc -l) text" "$1 lines, 1 text"
    expect_match out "^MPIX_Cuda_select_device: $2"
}

test_modes_have_names() {
    choose prohibited,default,exclusive,exclusive_process REPORT=1
    expect_lines out "support 1, kinds mpi,system,cuda" PROHIBITED DEFAULT EXCLUSIVE EXCLUSIVE_PROCESS
}

test_prohibited_devices_are_skipped() {
    choose prohibited,default,prohibited,default - - -
    expect_devices 1 3 1
}

test_an_exclusive_device_has_one_rank() {
    choose exclusive,exclusive_process,default - - - - -
    expect_devices 0 1 2 2 2
}

test_mps_shares_an_exclusive_device() {
    TEST_CUDA_MPS=1 choose prohibited,exclusive_process - - -
    expect_devices 1 1 1
}

test_too_few_devices() {
    choose exclusive_process,prohibited,exclusive - - -
    expect_one_error 3 "rank 2 .* 3 of the ranks.* 2 are exclusive .*MPS.* 1 is prohibited"
}

test_all_devices_are_prohibited() {
    choose prohibited,prohibited - -
    expect_one_error 2 "rank 0 .* 2 are prohibited"
    choose prohibited REPORT=1
    expect_match out "MPIX_Cuda_pin: no CUDA device lets this rank have a context"
}

test_devices_are_known_by_uuid() {
    choose default,default CUDA_VISIBLE_DEVICES=0,1 CUDA_VISIBLE_DEVICES=1,0
    expect_devices 0 0
    choose exclusive,exclusive - CUDA_VISIBLE_DEVICES=0
    expect_devices 1 0
    choose exclusive,default CUDA_VISIBLE_DEVICES=0 CUDA_VISIBLE_DEVICES=0
    expect_one_error 2 "rank 1 .* 1 is exclusive"
}

test_devices_in_use_are_passed_over() {
    choose exclusive,exclusive,exclusive - HOLD=0 HOLD=1
    expect_devices 2 0 1
    choose exclusive - HOLD=0
    expect_one_error 2 "rank 1 .* 1 is exclusive"
    choose exclusive,exclusive CUDA_VISIBLE_DEVICES=1 HOLD=1
    expect_one_error 2 "rank 0 .* 1 is refusing a context"
}

expect_no_cuda() { # MODES CAUSE
    choose "$1" - -
    expect_one_error 2 "rank 0 .*: $2"
    choose "$1" REPORT=1
    expect_match out "^support 0, kinds mpi,system$"
    expect_match out "^MPIX_Cuda_pin: $2"
}

test_no_device() {
    expect_no_cuda "" "there is no CUDA device"
    choose default - CUDA_VISIBLE_DEVICES= -
    expect_one_error 3 "rank 1 .*: there is no CUDA device"
}

# An empty file hides whatever driver the machine has.
test_no_driver() {
    : >libcuda.so.1
    LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH expect_no_cuda default "there is no CUDA driver"
}

run_tests "$@"
