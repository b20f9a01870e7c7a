#!/usr/bin/env bash
# mpirun's command line, and how it finds programs.
# shellcheck disable=SC2016 # the ranks' shells expand the variables
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

test_rank_counts() {
    for command in 'mpirun -n 3' 'mpirun -np 3' 'mpiexec -n 3' 'mpiexec --np=3' 'mpirun -n3' \
        'mpirun -ppn 3' 'mpirun --host localhost:3' 'mpirun --map-by ppr:3:node'; do
        # shellcheck disable=SC2086
        run $command actor hello
        expect_sorted out "0 of 3" "1 of 3" "2 of 3"
        expect_lines err
    done
}

test_default_is_a_rank_for_each_cpu() {
    run taskset -c "$(first_usable_cpu)" mpirun actor hello
    expect_lines out "0 of 1"
    # A CPU quota may lower it, and the library reports the same count of usable cores.
    run mpirun -n 2 --print-config
    local cores
    cores=$(grep -Eo '[0-9]+ usable cores' out)
    run mpirun echo
    expect_equal "$(wc -l <out) usable cores" "$cores"
}

test_no_launcher_means_one_rank() {
    run actor hello
    expect_lines out "0 of 1"
}

test_several_programs() {
    run mpirun -n 1 actor appnum : -np 2 actor appnum : actor appnum
    expect_sorted out "0 of 4 in program 0" "1 of 4 in program 1" "2 of 4 in program 1" \
        "3 of 4 in program 2"
}

test_arguments_arrive_as_typed() {
    local arguments=('two words' '' '"' "'" '$(touch x)' '*' $'new\nline' -n 5 --help -- $'\xff')
    run mpirun -n 1 printf '<%s>' "${arguments[@]}"
    expect_equal "$(<out)" "$(printf '<%s>' "${arguments[@]}")"
    run mpirun -n 1 -- echo a : b
    expect_lines out "a : b"
}

test_variables() {
    local show='echo "$A,$B,$C,$D,$E"'
    A=1 B=old run mpirun --group-output -x A -x 'B=2 =' -genv C 3 -genv D=4 -x UNSET \
        -env E 5 sh -c "$show" : -env C 6 sh -c "$show"
    expect_lines out "1,2 =,3,4,5" "1,2 =,6,4,"
}

test_local_rank_variables() {
    run mpirun -n 2 sh -c 'echo $OMPI_COMM_WORLD_RANK $PMI_RANK $OMPI_COMM_WORLD_LOCAL_RANK \
        $MPI_LOCALRANKID $MV2_COMM_WORLD_LOCAL_RANK of $OMPI_COMM_WORLD_SIZE \
        $OMPI_COMM_WORLD_LOCAL_SIZE $MPI_LOCALNRANKS'
    expect_sorted out "0 0 0 0 0 of 2 2 2" "1 1 1 1 1 of 2 2 2"
}

test_ucx_defaults_yield_to_the_user() {
    UCX_VFS_ENABLE=y run mpirun -n 1 -x UCX_MODULES=cma printenv UCX_MEM_EVENTS UCX_VFS_ENABLE \
        UCX_MODULES
    expect_lines out no y cma
}

test_only_cuda_programs_get_ucx_cuda_module() {
    cat >modules.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#ifdef KERNELS
__attribute__((section(".nv_fatbin"))) const char kernels[] = "code";
#endif
int main(void) { return puts(getenv("UCX_MODULES")) < 0; }
END
    cc -shared -o libcudart.so -x c /dev/null
    cc -o plain modules.c
    cc -o kernels -DKERNELS modules.c
    cc -o linked modules.c -Wl,--no-as-needed,-rpath,"$PWD" -L. -lcudart
    run mpirun --group-output ./plain : ./kernels : ./linked
    expect_lines out none cuda cuda
}

test_working_directory() {
    mkdir 'a dir'
    cp "$(type -P pwd)" 'a dir/where'
    run mpirun --group-output -wdir 'a dir' ./where : --wdir 'a dir' printenv PWD : pwd -P
    expect_lines out "$(pwd -P)/a dir" "$(pwd -P)/a dir" "$(pwd -P)"
    expect_error 2 'cannot start in nowhere: No such file' mpirun -wdir nowhere true
}

test_program_in_the_working_directory_comes_first() {
    cp "$(type -P echo)" test
    mkdir true
    run mpirun -n 1 test mine
    expect_lines out mine
    run mpirun -n 1 true
}

test_programs_that_cannot_run() {
    echo 'int main;' >hello.c
    printf '#!/no/such/shell\n' >script
    printf '\177ELF\2garbage' >broken
    chmod +x script broken
    expect_error 127 'cannot run missing: not found' mpirun -n 4 missing
    expect_error 127 'cannot run ./missing: No such file' mpirun -n 1 echo : ./missing
    expect_error 126 'cannot run hello.c: Permission denied' mpirun -n 4 hello.c
    expect_error 126 'cannot run /: Is a directory' mpirun -n 4 /
    expect_error 127 'cannot run script: its interpreter' mpirun -n 4 script
    expect_error 126 'cannot run broken: Exec format' mpirun -n 4 broken
}

test_program_of_another_mpi() {
    echo 'int MPI_Init(void) { return 0; }' >library.c
    echo 'int MPI_Init(void); int main(void) { return MPI_Init(); }' >program.c
    for name in libmpi.so.40 libmpich.so.12; do
        cc -shared -fPIC -Wl,-soname,$name library.c -o $name
        for kind in -pie -no-pie; do
            cc -fPIE $kind program.c $name -o program
            expect_error 126 "program is linked to $name, another MPI" mpirun -n 2 program
        done
    done
}

test_options_of_other_mpis() {
    run mpirun --oversubscribe --allow-run-as-root --mca btl self,vader -mca pml ob1 -n 1 echo ran
    expect_lines out ran
    expect_lines err "mpirun: ignoring --mca: mpi-lite has no MCA parameters"
}

test_unknown_option_names_the_nearest() {
    expect_error 2 'unknown option --oversubscibe; did you mean --oversubscribe\?' \
        mpirun --oversubscibe true
    expect_error 2 'did you mean --hostfile\?' mpirun -hostfiel x true
    expect_error 2 'did you mean --report-bindings\?' mpirun --report-bind true
}

test_bad_values() {
    for count in 0 -1 four 2x '' 99999999999999999999; do
        expect_error 2 "-n takes a number from 1 to 65536, not '$count'" mpirun -n "$count" true
    done
    expect_error 2 '-n needs N' mpirun -n
    expect_error 2 '-genv needs NAME VALUE' mpirun -genv A
    expect_error 2 'does not name a variable' mpirun -x =1 true
    expect_error 2 'takes no value' mpirun --tag-output=no true
    expect_error 2 "number of seconds, not '1m'" mpirun --timeout 1m true
    expect_error 2 'no program to run' mpirun -n 2
    expect_error 2 "no program to run after ':'" mpirun true :
    expect_error 2 'the limit is 1024 on a host' mpirun -n 1000 true : -n 25 true
    expect_error 2 "ranks are 0 to 1" mpirun -n 2 --gdb 2 true
}

test_every_option_in_the_help_is_in_the_manual() {
    run mpirun --help
    expect_match out '^Usage: mpirun'
    grep -Eo '^  -[^ ]+' out >options
    has_lines options 15
    while read -r option; do
        expect_match "$SOURCE_DIR/man/mpirun.1" "^\.It .*Fl ${option#-}( |$)"
    done <options
}

test_print_config() {
    run mpirun --print-config
    for topic in mpi-lite UCX PMIx [Ff]eatures [Tt]ransports MPI_LITE_; do
        expect_match out "$topic"
    done
}

run_tests "$@"
