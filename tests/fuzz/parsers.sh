#!/usr/bin/env bash
# Builds parsers.c with libFuzzer and the sanitizers, and runs it from the lines of `seeds`.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
need clang-22

sources=("$SOURCE_DIR"/src/{base/settings,boot/shortage,net/plan}.c
    "$SOURCE_DIR"/src/mpirun/{binding,elf,hosts,layout,options,program,util}.c)

build() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs hwloc)"
    clang-22 -std=c23 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
        -D_GNU_SOURCE -Dexit=fuzz_exit -Dfopen=fuzz_fopen -Dsetenv=fuzz_setenv \
        "-I$SOURCE_DIR"/{include,src} "-I$BUILD_DIR" "$SOURCE_DIR/tests/fuzz/parsers.c" \
        "${sources[@]}" "${flags[@]}" -o parsers
}

test_no_input_crashes_a_parser() {
    local line count=0
    build
    mkdir corpus
    while read -r line; do
        printf %b "$line" >corpus/$count
        count=$((count + 1))
    done <"$SOURCE_DIR/tests/fuzz/seeds"
    # Every word that a parser's source quotes.
    grep -ohE '"[-a-zA-Z0-9_ =]+"' "${sources[@]}" | grep -oE '[^" ]+' | sort -u | sed 's/.*/"&"/' >words
    ./parsers corpus -dict=words -seed="${SEED:-1}" -runs="${RUNS:-$(sized 10000 300000)}" \
        -max_len=400 -timeout="$PATIENCE" -close_fd_mask=3 -detect_leaks=0 2>log ||
        fail "$(grep -v '^#[0-9]' log | tail -n 60)"
    tail -n 1 log
}

ASAN_OPTIONS=detect_leaks=0 run_tests "$@"
