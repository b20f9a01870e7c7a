#!/usr/bin/env bash
# The headers are clean C99 and C++, and match the library, the manual and the standard ABI.
# MPI_ABI_HEADER names another implementation's header for the ABI, such as MPICH 5's mpi_abi.h.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

include=$SOURCE_DIR/include
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only "-I$include")

statements_of() { # HEADER
    cc -E -P "-I$include" -x c "$1" | tr '\n;' ' \n'
}

constants_of() { # HEADER
    {
        cc -dM -E -x c "$1" | awk '$2 ~ /^MPI_[A-Z0-9_]+$/ && NF > 2 { print $2 }'
        statements_of "$1" | grep -oE '\<MPI_[A-Z0-9_]+ *=' | tr -d ' ='
    } | sort
}

types_of() { # HEADER
    statements_of "$1" | grep -E '^ *(typedef|\})' | sed 's/struct \w*//' |
        grep -oE '\<MPI_(T_|[A-Z])[a-z]\w*' | sort -u
}

calls_of() { # HEADER
    statements_of "$1" | grep -v typedef | grep -oE '\<P?MPIX?_(T_|[A-Z])[a-z]\w* *\(' |
        tr -d ' (' | sort
}

exports_of() { # LIBRARY
    nm -D --defined-only "$BUILD_DIR/.libs/$1" | tee symbols | awk '{ print $3 }' | sort
}

test_headers_are_clean() {
    { echo '#include <mpi-ext.h>' && echo 'void use(void) {' &&
        constants_of "$include/mpi.h" | sed 's/.*/(void)(&);/' && echo '}'; } >use.c
    cc -std=c99 "${strict[@]}" use.c
    cc -std=c23 "${strict[@]}" use.c
    c++ -std=c++11 "${strict[@]}" -x c++ use.c
    c++ -std=c++23 "${strict[@]}" -x c++ use.c
}

test_a_constexpr_function_may_return_a_handle() {
    c++ -std=c++11 -Wall -Wextra -Wpedantic -Werror "-I$include" -x c++ -o program - <<'CXX'
#include <mpi.h>
constexpr MPI_Datatype type_of(double) { return MPI_DOUBLE; }
int main() { return (intptr_t)type_of(1.0) != 0x214; }
CXX
    ./program
}

test_library_exports_what_is_declared_and_no_more() {
    exports_of libmpi-lite.so | diff <(calls_of "$include/mpi.h") -
    expect_no_match symbols ' [^W] MPI_'
    expect_no_match symbols ' [^T] PMPI_'
}

test_abi_library_exports_all_but_the_extensions() {
    exports_of libmpi_abi.so.1 | diff <(calls_of "$include/mpi.h" | grep -v MPIX_) -
}

test_every_call_is_on_one_man_page() {
    sed -n 's/^\.Nm \(MPI[^ ]*\).*/\1/p' "$BUILD_DIR"/man/MPI_*.3 "$SOURCE_DIR"/man/MPIX_*.3 |
        sort >names
    calls_of "$include/mpi.h" | grep -v ^P | comm -23 - names >missing
    expect_lines missing
    expect_equal "$(uniq -d names)" ""
}

listed_as_unsupported() {
    sed -n '/^## Unsupported calls/,/^## /s/^|//p' "$SOURCE_DIR/docs/calls.md" |
        grep -oE 'MPI_\w+' | sort
}

test_every_unsupported_call_is_listed() {
    sed -n 's/^API(\(\w*\)).*/\1/p' "$SOURCE_DIR/src/api/unsupported.c" | sort |
        diff <(listed_as_unsupported) -
}

test_every_listed_call_says_that_it_is_unsupported() {
    statements_of "$include/mpi.h" >statements
    for name in $(listed_as_unsupported); do
        arguments=$(sed -n "s/.* $name *(\(.*\)).*/\1/p" statements |
            sed -E 's/MPI_Comm +comm\>/@/; s/[^,@]*[a-z][^,@]*/0/g; s/@/MPI_COMM_WORLD/')
        cc "-I$include" -x c - -o program "-L$BUILD_DIR/.libs" "-Wl,-rpath,$BUILD_DIR/.libs" \
            -lmpi_abi <<C
#include <mpi.h>
int main(void) {
    MPI_Init(0, 0);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    $name($arguments);
}
C
        expect_error 70 "$name: .*\[MPI_ERR_UNSUPPORTED_OPERATION\]" ./program
    done
}

print_values() { # HEADER NAME...
    {
        printf '#include "%s"\n#include <stdio.h>\nint main(void) {\n' "$1"
        for name in "${@:2}"; do
            printf '%s\n' "printf(\"$name %ld %zu\\n\", (long)$name, sizeof($name));"
        done
        echo 'printf("%zu %zu", sizeof(MPI_Status), (size_t)&((MPI_Status *)0)->MPI_ERROR); }'
    } | cc -x c -o values - && ./values
}

if [ -n "${MPI_ABI_HEADER:-}" ]; then
    test_constants_have_the_standard_values() {
        mapfile -t names < <(constants_of "$MPI_ABI_HEADER")
        constants_of "$include/mpi.h" | grep -vxE 'MPI_(LITE|LB|UB)' |
            diff <(printf '%s\n' "${names[@]}") -
        print_values "$include/mpi.h" "${names[@]}" >ours
        print_values "$MPI_ABI_HEADER" "${names[@]}" >theirs
        has_lines ours 250
        diff ours theirs
    }

    test_no_type_or_call_of_the_abi_is_missing() {
        { types_of "$MPI_ABI_HEADER" && calls_of "$MPI_ABI_HEADER"; } | grep -v MPIX_ | sort >theirs
        { types_of "$include/mpi.h" && exports_of libmpi_abi.so.1; } | sort >ours
        has_lines theirs $((2 * 664))
        comm -13 ours theirs >missing
        expect_lines missing
    }

    # A second declaration that differs from the first does not compile.
    test_calls_and_callbacks_have_the_standard_prototypes() {
        {
            echo "#include \"$MPI_ABI_HEADER\""
            statements_of "$include/mpi.h" | grep -E 'typedef.*MPI_(Fint|\w*function)' | sed 's/$/;/'
            sed -n '/^#define MPI_LITE_DECLARE/,/^#undef MPI_LITE_CALL/p' "$include/mpi.h"
        } >both.c
        has_lines both.c 400
        cc -fsyntax-only both.c
    }
fi

run_tests "$@"
