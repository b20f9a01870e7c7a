# shellcheck shell=bash
# A throw-away cluster of two hosts, n1 and n2, made of namespaces. Source it after lib.sh and call
# enter_cluster "$@": the calling script starts again on n1, and nothing outlives it.
#
# The hosts share the file system, but not /dev/shm, process ids or network interfaces. Only "lan"
# joins them. Each also has a container bridge, with the same address on both, and a VPN-like
# interface that leads nowhere.

NAMESPACES=(--net --uts --ipc --mount --pid --fork --kill-child --mount-proc)

add_dead_end() { # NAME ADDRESS
    ip link add "$1" type veth peer name "$1-end"
    ip address add "$2" dev "$1"
    ip link set "$1" up
    ip link set "$1-end" up
}

become_host() { # NUMBER
    hostname "n$1"
    mount --bind "$CLUSTER/hosts" /etc/hosts
    mount -t tmpfs tmpfs /dev/shm
    # UCX finds the interfaces in /sys, which shows those of the namespace that mounted it.
    mkdir -p "$CLUSTER/sys$1"
    mount -t sysfs sysfs "$CLUSTER/sys$1"
    mount --bind "$CLUSTER/sys$1/class/net" /sys/class/net
    mount --bind "$CLUSTER/sys$1/devices/virtual/net" /sys/devices/virtual/net
    ip link set lo up
    ip link add docker0 type bridge
    ip address add 172.17.0.1/16 dev docker0
    add_dead_end container 169.254.0."$1"/32
    ip link set container master docker0
    ip link set docker0 up
    add_dead_end a-vpn "100.64.$1.1/24"
}

join_lan() { # NUMBER
    ip address add "10.9.9.$1/24" dev lan
    ip link set lan up
}

on_n2() {
    nsenter --target "$(<"$CLUSTER/n2.pid")" --all --wd="$PWD" "$@"
}

start_n2() {
    unshare "${NAMESPACES[@]}" sleep infinity 2>"$CLUSTER/n2.err" &
    disown
    eventually pgrep --parent $! --exact sleep
    pgrep --parent $! >"$CLUSTER/n2.pid"
    # Held open, so that n1's end of the cable survives crash_n2.
    exec 9<"/proc/$(<"$CLUSTER/n2.pid")/ns/net"
    ip link add lan type veth peer name lan netns "$(<"$CLUSTER/n2.pid")"
    join_lan 1
    on_n2 bash -ec "$(declare -f add_dead_end become_host join_lan); become_host 2; join_lan 2"
}

# Kills every process on n2.
crash_n2() {
    kill -KILL "$(<"$CLUSTER/n2.pid")"
}

# Like the real ssh, it gives the command to a shell with a fresh environment, in another folder.
install_ssh() {
    mkdir "$CLUSTER/bin"
    cat >"$CLUSTER/bin/ssh" <<SSH
#!/bin/sh
while [ "\${1#-}" != "\$1" ]; do shift; done
[ "\$1" = n2 ] || { echo "ssh: Could not resolve hostname \$1" >&2; exit 255; }
shift
nsenter --target "\$(cat '$CLUSTER/n2.pid')" --all \\
    env -i HOME=/ TMPDIR='$CLUSTER' PATH='$PATH' sh -c "\$*" || exit 255
SSH
    chmod +x "$CLUSTER/bin/ssh"
    PATH=$CLUSTER/bin:$PATH
}

expect_failure_that_matches() {
    eventually is_gone "${job:?}"
    ! wait "${job:?}" || fail "the job succeeded"
    cat out err >all # prterun prints some of its errors on stdout
    expect_match all "$1"
}

has_no_ranks() {
    ! pgrep --runstates D,R,S --exact 'actor|mistakes' # n1 sees n2's processes too
}

both_hosts_are_idle() {
    [ "$(timeout 5 sinfo --noheader --format=%t)" = idle ]
}

start_slurm() {
    export SLURM_CONF=$CLUSTER/slurm.conf
    mkdir -p "$CLUSTER"/{state,n1,n2}
    cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=n1
SlurmUser=root
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/%n
TmpFS=$CLUSTER/%n
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/%n.pid.slurmd
ProctrackType=proctrack/linuxproc
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdTimeout=5
TaskPlugin=task/affinity
NodeName=n[1-2] CPUs=4
PartitionName=all Nodes=ALL Default=YES
CONF
    mungekey --create --keyfile="$CLUSTER/munge.key"
    munged --force --key-file="$CLUSTER/munge.key" --socket="$CLUSTER/munge.socket" \
        --pid-file="$CLUSTER/munge.pid" --seed-file="$CLUSTER/munge.seed" \
        --log-file="$CLUSTER/munge.log" 2>/dev/null
    slurmctld -L "$CLUSTER/slurmctld.log"
    slurmd -L "$CLUSTER/n1.log"
    on_n2 slurmd -L "$CLUSTER/n2.log"
    eventually both_hosts_are_idle
}

enter_cluster() {
    if [ -z "${CLUSTER:-}" ]; then
        need ip nsenter pgrep script ss
        unshare "${NAMESPACES[@]}" ip link add one type veth peer name two ||
            skip "needs the right to make namespaces and interfaces"
        # Not under TMPDIR: the daemons' sockets need a short path.
        CLUSTER=$(mktemp -d /tmp/cluster.XXXXXX)
        trap 'rm -rf "$CLUSTER"' EXIT
        CLUSTER=$CLUSTER unshare "${NAMESPACES[@]}" bash "$0" "$@"
        exit
    fi
    trap 'exit 1' HUP INT TERM # process 1 gets only the signals that it handles
    chmod 755 "$CLUSTER"
    printf '%s\n' '127.0.0.1 localhost' '10.9.9.1 n1' '10.9.9.2 n2' >"$CLUSTER/hosts"
    export TMPDIR=$CLUSTER
    become_host 1
    start_n2
    install_ssh
}
