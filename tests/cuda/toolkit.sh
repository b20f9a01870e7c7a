#!/usr/bin/env bash
# Our declarations match the CUDA toolkit's, and its assembler takes our kernels.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

need ptxas
toolkit=${CUDA_HOME:-$(dirname "$(realpath "$(command -v ptxas)")")/..}
[ -f "$toolkit/include/cudaTypedefs.h" ] || skip "needs the CUDA toolkit's headers"
headers=("$SOURCE_DIR/src/cuda/abi.h" "$SOURCE_DIR/tests/cuda/abi.h")
flags=(-std=c23 "-I$SOURCE_DIR/include" "-I$SOURCE_DIR/src" "-I$SOURCE_DIR/tests/cuda")

# Compiles the assertions on standard input, of which there are at least so many.
expect_to_hold() { # COUNT
    cat >assertions.c
    [ "$(grep -c static_assert assertions.c)" -ge "$1" ] || fail "too few assertions"
    cc "${flags[@]}" -isystem "$toolkit/include" -include cudaTypedefs.h -fsyntax-only assertions.c
}

test_constants_have_the_toolkits_values() {
    sed -nE 's/^ +(CU[A-Z_]+) = ([0-9]+),$/static_assert(\1 == \2, "\1");/p' "${headers[@]}" |
        expect_to_hold 50
}

# Our declarations, without the constants, whose names would clash.
our_types() {
    sed '/^enum {/,/^};/d; /^#include "/d; /^#pragma/d' "${headers[@]}"
}

test_structures_have_the_toolkits_layouts() {
    { our_types && cat <<'END'; } | expect_to_hold 3
#define SAME(ours, theirs) (sizeof(ours) == sizeof(theirs) && alignof(ours) == alignof(theirs))
static_assert(SAME(struct cuda_uuid, CUuuid));
static_assert(SAME(struct cuda_ipc_handle, CUipcMemHandle));
static_assert(SAME(struct cuda_update_result, CUgraphExecUpdateResultInfo));
END
}

# The toolkit's type for the function that cuGetProcAddress gives at our version.
type_of() { # FUNCTION
    local version
    version=$(awk '$2 == "CUDA_ABI_VERSION" { print $3 }' "${headers[0]}")
    sed -nE "s/.*\*PFN_$1_v([0-9]+)\).*/\1/p" "$toolkit/include/cudaTypedefs.h" | sort -n |
        awk -v most="$version" -v name="$1" '$1 <= most { v = $1 } END { print "PFN_" name "_v" v }'
}

test_functions_have_the_toolkits_prototypes() {
    {
        our_types
        cat <<'END'
#define cuda_uuid CUuuid_st
#define cuda_ipc_handle CUipcMemHandle_st
#define cuda_update_result CUgraphExecUpdateResultInfo_st
#define OUR_TYPE(name, ...) typedef cuda_result our_##name(__VA_ARGS__);
ALL_FUNCTIONS(OUR_TYPE)
typedef cuda_lookup our_cuGetProcAddress;
END
        for name in cuGetProcAddress $(sed -nE 's/^ +X\((cu\w+),.*/\1/p' "${headers[@]}"); do
            echo "static_assert(__builtin_types_compatible_p(our_$name *, $(type_of "$name")), \"$name\");"
        done
    } | expect_to_hold 60
}

test_kernels_assemble() {
    for text in cuda_ptx add_ptx; do
        cc "${flags[@]}" -include stdio.h -include add_kernel.h -include cuda/ptx.c -o print -x c - \
            <<<"int main(void) { return puts($text) < 0; }"
        ./print >kernels.ptx
        for architecture in sm_75 sm_90; do
            run ptxas --warning-as-error "-arch=$architecture" kernels.ptx
        done
    done
}

if [ -f "$toolkit/lib64/stubs/libcuda.so" ]; then
    test_stub_library_is_named_as_the_cause() {
        ln -s "$toolkit/lib64/stubs/libcuda.so" libcuda.so.1
        expect_status 1 env "LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-}" "$BUILD_DIR/tests/cuda/probe"
        expect_match out "no CUDA driver .*stub"
    }
fi

run_tests "$@"
