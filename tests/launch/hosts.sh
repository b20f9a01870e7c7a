#!/usr/bin/env bash
# Host lists and the layout of ranks, with stand-ins for the runtimes.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

# NAME: a runtime that prints each rank's host, and keeps its own arguments and environment.
install_runtime() {
    mkdir -p tools
    cat >"tools/$1" <<'RUNTIME'
#!/bin/sh
echo "${0##*/}" "$@" >arguments
env >environment
for word; do
    case $word in /proc/self/fd/*) paste -s -d ' ' "$word" ;; esac
done
RUNTIME
    chmod +x "tools/$1"
    PATH=$PWD/tools:$PATH
}

expect_hosts() { # 'HOST...' OPTION...
    [ -d tools ] || install_runtime prterun
    run mpirun "${@:2}" true
    expect_lines out "$1"
}

test_host_lists() {
    expect_hosts 'a b' --host a,b
    expect_hosts 'a a b' -hosts a:2,b
    expect_hosts 'a a b' -H a,b -H A
    expect_hosts 'a a b a a' --host a:2,b -n 5
    expect_hosts 'a a b b' --host a,b -ppn 2
    expect_hosts 'a b a' --host a:2,b:2 --map-by node -n 3
    expect_hosts 'a b a a' --host a:3,b --map-by node
    expect_hosts 'a b c c' --host a,b -n 1 true : true : --host c -n 2
}

test_host_files_as_people_write_them() {
    local forms=(
        'a slots=2\nb slots=1\n' 'a:2\nb:1\n' 'a\na\nb' 'a:2\r\nb\r\n' 'a:2\rb\r'
        '\xef\xbb\xbfa slots=2\nb\n' '# cluster\n\n  a\tslots = 2  # big\n\n#c\nb max_slots=1\n'
        'head slots=0\na cpu=2\nb SLOTS=1 max-slots=4\n'
    )
    for form in "${forms[@]}"; do
        printf %b "$form" >'my hosts'
        expect_hosts 'a a b' --hostfile 'my hosts'
    done
    expect_hosts 'a a b' -f 'my hosts'
    expect_hosts 'a a b' -machinefile <(echo a:2; echo b)
}

expect_bad_file() { # CONTENT PATTERN
    printf %b "$1" >hosts
    expect_error 2 "$2" mpirun --hostfile hosts -n 3 true
}

test_a_bad_line_is_named() {
    expect_bad_file 'a\r\n\r\nb slots=two\r\n' "hosts:3: 'two' is not a number of slots"
    expect_bad_file 'a 4\n' "hosts:1: unexpected '4'"
    expect_bad_file 'a slot=4\n' "hosts:1: unexpected 'slot'"
    expect_bad_file 'a:2 slots=4\n' "hosts:1: unexpected 'slots'"
    expect_bad_file 'a,b\n' "hosts:1: 'a,b' is not a host name"
    expect_bad_file '# none\n' 'names no host'
    expect_bad_file 'a:0\n' 'every host has 0 slots'
    expect_bad_file 'a max_slots=2\n' 'too many for a: its max_slots is 2'
    expect_bad_file '\xff\xfea\x00\n\x00' 'save the host file as UTF-8'
    expect_error 2 'cannot read the host file none: No such file' mpirun -f none true
    expect_error 2 'cannot read the host file /: Is a directory' mpirun -f / true
}

test_limits() {
    expect_error 2 'at most 1048576 bytes' mpirun -f /dev/zero true
    expect_error 2 'too many hosts: the limit is 4096' mpirun -f <(seq -f 'h%g' 4097) true
    expect_error 2 'a job may have 65536' mpirun -f <(seq -f 'h%g:1000' 66) true
}

test_host_names_are_never_code() {
    for name in 'a;touch' '$(touch)' '`touch`' -oProxyCommand=touch 'a|b' ../a; do
        expect_error 2 'is not a host name' mpirun --host "$name" true
    done
}

test_this_host_needs_no_runtime() {
    install_runtime prterun
    run mpirun --host "localhost,127.0.0.1,$(hostname),elsewhere" -n 3 actor hello
    expect_sorted out {0..2}" of 3"
}

test_without_a_runtime_it_says_what_to_install() {
    expect_error 127 'needs prterun, orterun or Slurm.*openmpi-bin' \
        env PATH=/nowhere "$(command -v mpirun)" --host a,b true
    expect_error 2 "takes srun, prterun, orterun .*not 'ssh'" mpirun --runtime ssh true
    expect_error 127 'cannot find the runtime /no/srun' mpirun --runtime /no/srun true
}

test_what_the_runtime_is_given() {
    install_runtime prterun
    SECRET=hush OTHER=1 UCX_TLS=tcp MPI_LITE_X=1 run mpirun --host a,b -x SECRET true '$(id);'
    for name in SECRET UCX_TLS MPI_LITE_X; do
        expect_match arguments " -x $name "
    done
    expect_no_match arguments 'hush|OTHER|[$;]'
    expect_no_match environment '^UCX_(MODULES|MEM_EVENTS)='
    expect_match environment '^PRTE_MCA_oob_tcp_keepalive_time=10$'
}

test_slurm_allocation() {
    install_runtime prterun
    install_runtime srun
    export SLURM_JOB_ID=1 SLURM_JOB_NODELIST=a,b,c SLURM_TASKS_PER_NODE='2(x2),1'
    expect_hosts 'a a b b c'
    expect_match arguments '^srun '
    SLURMD_NODENAME=a run mpirun -n 2 actor hello
    expect_sorted out "0 of 2" "1 of 2"
    SLURM_JOB_NODELIST='' expect_error 2 'SLURM_JOB_NODELIST names no host' mpirun -n 2 true
}

test_what_is_checked_before_handing_over() {
    install_runtime prterun
    expect_error 127 'cannot run missing' mpirun --host localhost,b missing
    expect_error 2 'needs the whole job on this host' mpirun --host a,b --gdb 0 true
}

run_tests "$@"
