#!/usr/bin/env bash
# The property tests from more seeds than `make check` has time for. SEED is the first.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

test_many_seeds() {
    local first=${SEED:-2} program
    for seed in $(seq "$first" $((first + ${SEEDS:-10} - 1))); do
        for program in "$BUILD_DIR"/tests/property/*.mpi; do
            SEED=$seed ROUNDS=100 "$SOURCE_DIR/tests/mpi/run" "$program" >out ||
                fail "${program##*/} fails with SEED=$seed ROUNDS=100 on $(tail -n 1 out)"
        done
    done
}

run_tests "$@"
