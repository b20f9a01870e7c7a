# shellcheck shell=bash
# What the launch tests share. A script defines functions named test_* and ends with run_tests,
# which runs each in an empty folder of its own, or only those named on the script's command line.
set -euo pipefail

PATH=$BUILD_DIR/bin:$BUILD_DIR/tests/launch:$PATH:/usr/sbin:/sbin
export LC_ALL=C
if [ ! -x "$BUILD_DIR/bin/mpirun" ]; then
    echo "$BUILD_DIR/bin/mpirun is not built, and the tests must not find another MPI's"
    exit 99
fi
# The tests may themselves run in a Slurm job.
[ -n "${CLUSTER:-}" ] || unset "${!SLURM@}" MPIEXEC_TIMEOUT

PATIENCE=60 # seconds; only a failing test waits this long

skip() {
    echo "skipped: $*"
    exit 77
}

need() {
    local tool
    for tool; do
        command -v "$tool" >/dev/null || skip "needs $tool"
    done
}

fail() {
    echo "$*"
    exit 1
}

# Runs a command with its output in the files out and err, and checks its exit status.
expect_status() {
    local expected=$1 status=0
    shift
    timeout --kill-after=5 "$PATIENCE" "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || fail "$*: status $status, not $expected"
}

run() {
    expect_status 0 "$@"
}

expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# FILE LINE...
expect_lines() {
    local file=$1
    shift
    diff <([ $# = 0 ] || printf '%s\n' "$@") "$file" || fail "$file differs: < expected, > found"
}

# The same, for a file whose lines may come in any order.
expect_sorted() {
    sort -V -o "$1.sorted" "$1"
    expect_lines "$1.sorted" "${@:2}"
}

expect_match() { # FILE PATTERN
    grep -Eq -- "$2" "$1" || fail "nothing in $1 matches: $2"
}

expect_no_match() { # FILE PATTERN
    ! grep -E -- "$2" "$1" || fail "$1 matches: $2"
}

# STATUS PATTERN COMMAND...: the command prints nothing but one error, whose details are indented.
expect_error() {
    expect_status "$1" "${@:3}"
    expect_lines out
    expect_equal "$(grep -vc '^  ' err) error" "1 error"
    expect_match err "$2"
}

eventually() {
    local deadline=$((SECONDS + PATIENCE))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "never came true: $*"
        sleep 0.02
    done
}

# FUNCTION [ARGUMENT...]: for checks that a stalled machine can fail. Each try is a shell of its own.
retried() {
    for _ in 1 2; do
        "$@" & # since a shell ignores -e in any command whose status it tests
        ! wait $! || return 0
    done
    "$@"
}

build_program() { # SOURCE PROGRAM FLAG...: with the library of the build tree
    cc -g "${@:3}" "-I$SOURCE_DIR/include" "$1" -o "$2" "-L$BUILD_DIR/.libs" \
        "-Wl,-rpath,$BUILD_DIR/.libs" -lmpi-lite
}

line_with() { # TEXT FILE...: as "halo.c:41"
    grep -HnF -- "$@" | sed 's|^[^:]*/\([^:/]*:[0-9]*\):.*|\1|'
}

has_lines() { # FILE COUNT
    [ "$(wc -l <"$1")" -ge "$2" ]
}

# Starts a command in the background, with its output in out and err and its process id in $job.
start() {
    : >out
    "$@" <&0 >out 2>err &
    job=$!
}

# Starts a command line on a terminal, whose screen is the file out and whose keys are descriptor 3.
start_on_terminal() {
    mkfifo keyboard
    exec 3<>keyboard
    start env --default-signal SHELL=/bin/sh TERM=dumb DEBUGINFOD_URLS= script -qefc "exec $1" /dev/null <&3
}

type_after() { # PATTERN KEYS
    eventually grep -q "$1" out
    printf %b "$2" >&3
}

is_gone() { # PID...; a zombie counts, since a container may have nobody to reap it
    local pid
    for pid; do
        ! grep -qs '^State:.[^Z]' "/proc/$pid/status" || return 1
    done
}

finish() { # STATUS
    local status=0
    eventually is_gone "$job"
    wait "$job" || status=$?
    job=
    expect_equal "status $status" "status $1"
}

first_usable_cpu() {
    sed -n 's/^Cpus_allowed_list:.\([0-9]*\).*/\1/p' /proc/self/status
}

milliseconds() {
    echo $((${EPOCHREALTIME/./} / 1000))
}

clean_up_test() {
    local status=$? file
    [ -z "${job:-}" ] || kill "$job" 2>/dev/null || true
    for file in out err; do
        [ "$status" = 0 ] || [ ! -f "$file" ] || head -n 40 "$file" | cut -c -200 | sed "s/^/$file: /"
    done
    rm -rf "$scratch"
}

run_tests() {
    local name names=("$@") failures=0 status
    [ $# -gt 0 ] || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        # In the background, because a shell ignores -e in any command whose status it tests.
        (
            scratch=$(mktemp -d)
            cd "$scratch"
            trap clean_up_test EXIT
            "$name"
        ) </dev/null &
        wait $! && status=0 || status=$?
        case $status in
        0) echo "ok: $name" ;;
        77) echo "skipped: $name" ;;
        *) echo "FAILED: $name" && failures=$((failures + 1)) ;;
        esac
    done
    [ "$failures" = 0 ]
}
