#!/usr/bin/env bash
# Spin explores every interleaving of each model. To show that a model can fail, it must also find
# the mistake that each of the model's MUTANT_ macros plants.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
need spin

explore() { # MODEL [-DMACRO]
    spin "${@:2}" -a "$1.pml"
    cc -w -DSAFETY -DCOLLAPSE -DMEMLIM=1024 pan.c -o pan
    run ./pan -w22
}

check_model() { # MODEL [-DMACRO]
    local mutant
    cp "$SOURCE_DIR/tests/model/$1.pml" . # spin writes beside it
    explore "$@"
    expect_match out 'errors: 0$'
    expect_no_match out 'depth too small|not completed'
    grep 'states, stored' out
    while read -r mutant; do
        explore "$1" "-D$mutant"
        expect_match out '^pan:1: (assertion violated|invalid end state)'
        echo "  $mutant fails, as it should"
    done < <(grep -oE 'MUTANT_[A-Z_]+' "$1.pml" | sort -u)
}

test_sleep_and_wake() {
    check_model wake
}

test_slots_of_a_board() {
    check_model board
    ! soaking || check_model board -DRANKS=3
}

run_tests "$@"
