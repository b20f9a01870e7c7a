#!/usr/bin/env bash
# Makes the pages that browser.mjs looks at. With SCREENSHOTS=FOLDER, it leaves pictures of them there.
# shellcheck source=tests/trace/lib.sh
. "$SOURCE_DIR/tests/trace/lib.sh"
need chromium node
PATH=$BUILD_DIR/examples:$PATH

make_page_with_odd_names() {
    local name='<img src=x onerror=alert(1)>"&'
    printf '%s\n' '#include <mpi.h>' '#include <unistd.h>' 'int main(void) { MPI_Init(0, 0);' \
        'usleep(100000); MPI_Barrier(MPI_COMM_WORLD); // </script><script>alert(1)</script><!--' \
        'MPI_Finalize(); }' >"$name.c"
    build_program "$name.c" "$name"
    run mpirun -n 1 --trace names.html "$name" '</script>' $'\xff'
}

test_the_page() {
    for example in ring halo workers; do
        run mpirun -n 4 --trace $example.html $example
    done
    run mpirun -n 4 --trace pi.html pi 100000000 # so long that no stall squeezes it out of view
    run mpirun -n 2 --trace reply.html scenes slow_reply
    expect_status 71 mpirun -n 2 --trace deadlock.html scenes wrong_tag
    FATE=crash expect_status 139 mpirun -n 2 --trace crash.html scenes doomed
    ROUNDS=600000 run mpirun -n 1 --trace capped.html scenes laps
    make_page_with_odd_names
    STUCK_AT=$(at stuck) HOME=$PWD timeout $((3 * PATIENCE)) node "$SOURCE_DIR/tests/trace/browser.mjs"
}

run_tests "$@"
