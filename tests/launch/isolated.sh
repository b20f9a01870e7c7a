#!/usr/bin/env bash
# Jobs on a host with only loopback, a name that does not resolve and a private /dev/shm.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

if [ -z "${ISOLATED:-}" ]; then
    need ip ss
    isolate=(unshare --net --uts --mount)
    "${isolate[@]}" true || skip "needs the right to make namespaces"
    ISOLATED=1 exec "${isolate[@]}" bash "$0" "$@"
fi
hostname unknown.invalid
ip link set lo up
mount -t tmpfs -o size=64m tmpfs /dev/shm # a container's default size

test_loopback_is_enough() {
    run mpirun -n 8 actor hello
    expect_sorted out {0..7}" of 8"
    expect_lines err
}

test_nothing_listens_beyond_loopback() {
    ip link add lan type veth peer name lan-end
    ip address add 10.9.9.1/24 dev lan
    ip link set lan up
    ip link set lan-end up
    start mpirun -n 3 actor hold
    eventually has_lines out 3
    ss --no-header --listening --numeric --tcp --udp | awk '{ print $5 }' | cut -d : -f 1 >listeners
    touch stop
    finish 0
    ip link delete lan
    expect_lines listeners 127.0.0.1
}

test_shared_memory_is_private() {
    umask 0
    start mpirun -n 3 actor hold
    eventually has_lines out 3
    while read -r _ pid; do
        awk '$2 ~ /s$/ && $6 !~ /^\/(usr|lib|etc)/ { print $1 }' "/proc/$pid/maps" |
            sed "s|^0*\(.*\)-0*|/proc/$pid/map_files/\1-|"
    done <out | xargs stat -L -c %a | sort -u >modes
    touch stop
    finish 0
    expect_lines modes 600
}

test_nothing_stays_in_dev_shm() {
    for signal in TERM KILL; do
        start mpirun -n 3 actor hold
        eventually has_lines out 3
        mapfile -t pids < <(cut -d ' ' -f 2 out)
        kill -s $signal "$job"
        eventually is_gone "${pids[@]}"
        finish $((128 + $(kill -l $signal)))
        expect_equal "$(ls -A /dev/shm)" ""
    done
}

test_a_half_made_segment_is_removed_and_another_jobs_is_not() {
    expect_status 1 mpirun -n 1 sh -c 'echo >/dev/shm/ucx_shm_posix_dead; exit 1' \
        3>/dev/shm/ucx_shm_posix_busy
    expect_equal "$(ls -A /dev/shm)" ucx_shm_posix_busy
    rm /dev/shm/ucx_shm_posix_busy
}

test_an_ordinary_user() {
    # The capability lets it read a build that lies under root's home.
    run setpriv --reuid=65534 --regid=65534 --clear-groups \
        --inh-caps=+dac_read_search --ambient-caps=+dac_read_search mpirun -n 2 actor hello
    expect_sorted out "0 of 2" "1 of 2"
}

run_tests "$@"
