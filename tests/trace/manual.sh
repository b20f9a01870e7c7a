#!/usr/bin/env bash
# Follows the tutorial and the README with the installed mpi-lite, as their pages stand.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

# A folder like a checkout after ./quickstart.
enter_checkout() {
    local prefix
    prefix=$(sed -n 's/^prefix = //p' "$BUILD_DIR/Makefile")
    [ -x "$prefix/bin/mpicc" ] || fail "run make install first"
    mkdir build
    ln -s "$prefix" build/install
    cp -R --no-preserve=mode "$SOURCE_DIR/examples" .
    PATH=${PATH#"$BUILD_DIR/bin:"}
}

# COMMAND OUTPUT...: it must fail just if it shows a report. A last line of "..." stands for any.
follow_command() {
    local command=$1 status=0 expected=("${@:2}")
    [[ $command != mpirun* ]] || command="timeout $PATIENCE $command"
    eval "$command" >"$output" 2>&1 || status=$?
    if [ "${*: -1}" = ... ]; then
        unset 'expected[-1]'
        sed -i "${#expected[@]}q" "$output"
    fi
    expect_lines "$output" "${expected[@]}"
    if [[ ${2:-} = mpi-lite:* ]]; then ((status != 0)); else ((status == 0)); fi ||
        fail "$1: status $status"
    commands=$((commands + 1))
}

follow_console() { # LINE...
    local line step=()
    for line in "$@" '$ '; do
        if [[ $line = '$ '* ]]; then
            [ ${#step[@]} = 0 ] || follow_command "${step[@]}"
            step=("${line#'$ '}")
        else
            step+=("$line")
        fi
    done
}

follow_diff() { # LINE...
    local old new program
    old=$(printf '%s\n' "$@" | sed -n 's/^-//p')
    new=$(printf '%s\n' "$@" | sed -n 's/^+//p')
    program=$(<rod.c)
    [[ $program = *"$old"* ]] || fail "rod.c does not have: $old"
    printf '%s\n' "${program/"$old"/"$new"}" >rod.c
}

test_the_tutorial() {
    local line kind='' block=() commands=0 output=$PWD/out page=$SOURCE_DIR/docs/tutorial.md
    enter_checkout
    while IFS= read -r -u 3 line; do
        if [[ $line != '```'* ]]; then
            block+=("$line")
            continue
        fi
        case $kind in
        console | diff) "follow_$kind" "${block[@]}" ;;
        esac
        kind=${line#'```'} block=()
    done 3<"$page"
    expect_equal "$commands commands" "$(grep -c '^\$ ' "$page") commands"
}

test_the_readme() {
    enter_checkout
    sed -nE 's/^    ((export|mpicc|mpirun) .*)/\1/p' "$SOURCE_DIR/README.md" >commands
    run bash -e commands
    expect_match out 'pi is about 3.14159'
}

run_tests "$@"
