#!/usr/bin/env bash
# Whatever runs out, and wherever: the job either succeeds, or ends and says what it was.
# shellcheck source=tests/load/lib.sh
. "$SOURCE_DIR/tests/load/lib.sh"
need prlimit setpriv
enter_container "$@"

# CAUSE LIMITS COMMAND...: runs the command with @ standing for each limit in turn, all of them when
# soaking and otherwise a sample. The first must be too low, and the last enough.
try_limits() {
    local limits status=0 failures=0 i
    read -rd '' -a limits <<<"$2" || true
    local command=("${@:3}") last=$((${#limits[@]} - 1))
    for i in $(seq 0 "$(sized 3 1)" $((last - 1))) $last; do
        status=0
        timeout --kill-after=5 "$PATIENCE" "${command[@]/@/${limits[i]}}" >out 2>err ||
            status=$?
        case $status in
        0) expect_match out '^took' ;;
        70 | 125)
            grep -Eq "^(mpi-lite|mpirun): .*($1)" err || fail "at ${limits[i]}: no word of: $1"
            failures=$((failures + 1))
            ;;
        127) expect_match err 'loading shared libraries.*failed to map' ;;
        *) fail "at ${limits[i]}: status $status" ;;
        esac
        expect_nothing_left
    done
    ((failures > 0 && status == 0)) || fail "$failures runs failed, and the last had status $status"
    echo "  $failures of the limits from ${limits[0]} to ${limits[last]} were too low"
}

FILES='open files|ulimit -n'

test_descriptors_of_the_job() {
    try_limits "$FILES" "$(seq 8 4 40) $(seq 44 60) 128" \
        prlimit --nofile=@ mpirun -n 4 workload all-to-all 10000
}

test_descriptors_of_a_rank() {
    try_limits "$FILES" "$(seq 6 24) 64" mpirun -n 4 prlimit --nofile=@ workload all-to-all 10000
}

test_descriptors_for_connections() {
    try_limits "$FILES" "$(seq 20 2 40) 128" \
        mpirun -n 8 -x UCX_TLS=tcp prlimit --nofile=@ workload all-to-all 1 issend
}

# The limit does not bind root. Its count starts anew for a user that nobody else is.
test_processes() {
    try_limits 'ulimit -u' "$(seq 1 16) 64" \
        setpriv --reuid=$((60000 + RANDOM % 4000)) --regid=65534 --clear-groups \
        --inh-caps=+dac_read_search --ambient-caps=+dac_read_search \
        prlimit --nproc=@ mpirun -n 3 workload all-to-all 100
}

# The threads run out just when a rank has started, and has a child of its own.
test_threads_in_mid_job() {
    cc -D_GNU_SOURCE -shared -fPIC -x c -o no_threads.so - <<'END'
#include <dlfcn.h>
#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>
int pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*work)(void *), void *with)
{
    typeof(&pthread_create) real = dlsym(RTLD_NEXT, "pthread_create");
    if (waitid(P_ALL, 0, &(siginfo_t){}, WEXITED | WNOHANG | WNOWAIT) != 0)
        return real(thread, how, work, with);
    while (access("started", F_OK) != 0)
        usleep(1000);
    return EAGAIN;
}
END
    LD_PRELOAD=$PWD/no_threads.so expect_error 125 'cannot start the output thread' \
        mpirun -n 1 sh -c 'sleep 60 & : >started; wait'
    expect_nothing_left
}

test_memory_at_start_up() {
    try_limits 'ulimit -v|out of memory' \
        "$(seq -f %.0f 15e6 9e6 186e6) 4000000000" \
        prlimit --as=@ mpirun -n 3 workload all-to-all 100
}

test_memory_for_early_messages() {
    try_limits 'ulimit -v|out of memory' "$(seq -f %.0f 100e6 20e6 260e6) 4000000000" \
        mpirun -n 1 prlimit --as=@ workload flood 100000 blocked : -n 2 workload flood 100000 blocked
}

# With a stand-in for the kernel, which counts the kill and then sends the signal.
test_memory_of_the_container() {
    echo 'oom_kill 7' >vmstat
    # shellcheck disable=SC2016 # for the rank's shell
    expect_error 137 'rank 0 was killed by signal 9.* ran out of memory' unshare --mount sh -c \
        'mount --bind vmstat /proc/vmstat && exec "$@"' sh \
        mpirun -n 1 sh -c 'echo oom_kill 8 >vmstat; kill -KILL $$'
}

test_shared_memory() {
    try_limits /dev/shm "$(seq -f %gk 4 16 260) 64m" unshare --mount \
        sh -c 'mount -t tmpfs -o size=@ tmpfs /dev/shm && exec mpirun -n 4 workload all-to-all 99999'
}

test_disk_for_the_output() {
    mkdir disk
    for destination in 'workload lines 99999 >disk/log' '--output-dir disk workload lines 99999'; do
        expect_error 125 'cannot write the output: No space left on device' unshare --mount \
            sh -c "mount -t tmpfs -o size=64k tmpfs disk && exec mpirun -n 2 $destination"
    done
}

run_tests "$@"
