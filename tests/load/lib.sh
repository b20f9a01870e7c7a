# shellcheck shell=bash
# What the load tests share. `make check` runs them small. `make soak` sets SOAK, which runs them at
# full size and holds them to their times as well.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
PATH=$BUILD_DIR/tests/load:$PATH

soaking() {
    [ -n "${SOAK:-}" ]
}

sized() { # FOR-CHECK FOR-SOAK
    if soaking; then echo "$2"; else echo "$1"; fi
}

expect_at_most() { # WHAT VALUE LIMIT
    (($2 <= $3)) || fail "$1: $2, which is more than $3"
}

expect_time_at_most() { # WHAT VALUE LIMIT
    ! soaking || expect_at_most "$@"
}

# COMMAND...: sets $elapsed, in milliseconds.
timed() {
    local began
    began=$(milliseconds)
    "$@"
    elapsed=$(($(milliseconds) - began))
}

# RANKS WORKLOAD...: sets $elapsed for the job, and $microseconds and $kib as the workload reports.
measure() {
    timed run mpirun -n "$1" workload "${@:2}"
    expect_lines err
    read -r _ microseconds kib < <(grep '^took ' out) || fail "the workload printed no result"
    echo "  ${*:2} on $1: job $elapsed ms, work $((microseconds / 1000)) ms, ranks $((kib / 1024)) MiB"
}

# Starts the calling script again with processes, mounts and a /dev/shm of its own, as in Docker.
enter_container() {
    local container=(unshare --mount --ipc --pid --fork --kill-child --mount-proc)
    if [ -z "${CONTAINER:-}" ]; then
        "${container[@]}" true || skip "needs the right to make namespaces"
        CONTAINER=1 exec "${container[@]}" bash "$0" "$@"
    fi
    trap 'exit 1' HUP INT TERM # process 1 gets only the signals that it handles
    mount -t tmpfs -o size=64m tmpfs /dev/shm
}

# In a container: no process of a job is alive, and no shared memory is left.
expect_nothing_left() {
    local folder name state
    for folder in /proc/[0-9]*; do
        read -r _ name state _ <"$folder/stat" || continue
        [ "$name" = '(bash)' ] || [ "$state" = Z ] || fail "the process $name is left"
    done
    expect_equal "$(ls -A /dev/shm)$(tail -n +2 /proc/sysvipc/shm)" ""
}
