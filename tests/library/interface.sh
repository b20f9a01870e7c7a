#!/usr/bin/env bash
# The headers are clean C99 and C++, and match both the library and the standard ABI.
# MPI_ABI_HEADER names another implementation's header for the ABI, such as MPICH 5's mpi_abi.h.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

include=$SOURCE_DIR/include
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only "-I$include")

constants_of() { # HEADER
    cc -dM -E -x c "$1" | awk '$2 ~ /^MPI_[A-Z0-9_]+$/ && NF > 2 { print $2 }' | sort
}

calls_of() { # HEADER
    cc -E -P "-I$include" -x c "$1" | tr ';' '\n' | grep -v typedef |
        grep -oE '\<P?MPIX?_[A-Z][a-z][a-z0-9_]* *\(' | tr -d ' (' | sort
}

test_headers_are_clean() {
    { echo '#include <mpi-ext.h>' && echo 'void use(void) {' &&
        constants_of "$include/mpi.h" | sed 's/.*/(void)(&);/' && echo '}'; } >use.c
    cc -std=c99 "${strict[@]}" use.c
    c++ -std=c++11 "${strict[@]}" -x c++ use.c
    c++ -std=c++20 "${strict[@]}" -x c++ use.c
}

test_library_exports_what_is_declared_and_no_more() {
    nm -D --defined-only "$BUILD_DIR/.libs/libmpi-lite.so" >symbols
    diff <(calls_of "$include/mpi-ext.h") <(awk '{ print $3 }' symbols | sort)
    expect_no_match symbols ' [^W] MPI_'
    expect_no_match symbols ' [^T] PMPI_'
}

test_manual_covers_the_extensions() {
    for name in $(calls_of "$include/mpi-ext.h" | grep MPIX_); do
        grep -qE "^.Nm $name( ,)?$" "$SOURCE_DIR"/man/*.3 || fail "$name has no man page"
    done
}

print_values() { # HEADER NAME...
    {
        printf '#include "%s"\n#include <stdio.h>\nint main(void) {\n' "$1"
        for name in "${@:2}"; do
            echo "printf(\"$name %ld %zu\\n\", (long)$name, sizeof($name));"
        done
        echo 'printf("%zu %zu\n", sizeof(MPI_Status), (size_t)&((MPI_Status *)0)->MPI_ERROR); }'
    } | cc -x c -o values - && ./values
}

if [ -n "${MPI_ABI_HEADER:-}" ]; then
    test_constants_have_the_standard_values() {
        mapfile -t names < <(constants_of "$include/mpi.h" | grep -vxE 'MPI_(LITE|LB|UB)')
        print_values "$include/mpi.h" "${names[@]}" >ours
        print_values "$MPI_ABI_HEADER" "${names[@]}" >theirs
        has_lines ours 250
        diff ours theirs
    }

    # A second declaration that differs from the first does not compile.
    test_calls_have_the_standard_prototypes() {
        {
            echo "#include \"$MPI_ABI_HEADER\""
            echo 'typedef MPI_Comm_errhandler_function MPI_Handler_function;'
            sed -n '/^#define MPI_LITE_DECLARE/,/^#undef MPI_LITE_CALL/p' "$include/mpi.h"
        } >both.c
        has_lines both.c 400
        cc -fsyntax-only both.c
    }
fi

run_tests "$@"
