#!/usr/bin/env bash
# Errors and warnings that need no option, and what a grader gets of them.
# shellcheck source=tests/diagnose/lib.sh
. "$SOURCE_DIR/tests/diagnose/lib.sh"

test_bad_arguments() {
    expect_one 70 4 bad_rank '^  rank [0-3] +@bad_rank +MPI_Send$' 'use MPI_PROC_NULL' \
        '^mpi-lite: rank [0-3]: MPI_Send: dest = 4, but MPI_COMM_WORLD has only ranks 0 to 3 \[MPI_ERR_RANK\]$'
    expect_one 70 2 freed_type 'datatype has been freed' '@freed_type'
    expect_one 70 2 put_outside_epoch 'no epoch is open' '@put'
}

test_waitall_reports_without_waiting_for_the_rest() {
    expect_one 70 1 truncated_in_waitall 'MPI_Waitall: .* has 8 bytes, but the buffer holds 4 ' \
        '@truncated +MPI_Waitall' '@too_small +MPI_Irecv began the request'
}

test_calls_outside_init_and_finalize() {
    expect_one 70 4 no_such_scene 'rank [0-3]: MPI_Comm_rank: called before MPI_Init' @before_init
    expect_one 70 4 after_finalize 'MPI_Barrier: called after MPI_Finalize' @after_finalize
}

test_without_debug_information() {
    strip --strip-debug -o plain "$(command -v mistakes)"
    expect_error 70 '^  rank 0  bad_rank\(\)  MPI_Send$' ./plain bad_rank
    expect_report 'Compile with -g'
    strip plain
    expect_error 70 '^  rank 0  plain\+0x[0-9a-f]+  MPI_Send$' ./plain bad_rank
}

test_collectives_that_disagree() {
    expect_one 70 2 other_collective 'rank 1: MPI_Barrier: at this point rank 0 called MPI_Bcast' \
        'rank 1 +@barrier +MPI_Barrier' 'rank 0 +@bcast +MPI_Bcast with root 0'
    expect_one 70 3 other_root 'rank 2.* root 1$|but rank 2 gave root = 1|differed from' \
        '@other_root +MPI_Reduce with MPI_SUM and root 1'
    expect_one 70 2 other_operator '@other_operator +MPI_Reduce with MPI_MAX'
    expect_one 70 2 other_count 'gives 8 bytes .* but rank 1 gives 4' 'rank 1 +@other_count'
}

test_a_disagreement_that_no_rank_reads() {
    for scene in all_are_root all_are_root_and_go_on; do
        expect_one 70 2 $scene 'an earlier collective' '@all_are_root +MPI_Bcast with root 0' \
            '@all_are_root +MPI_Bcast with root 1'
        expect_lines out
    done
}

test_collectives_that_disagree_over_messages() {
    export MPI_LITE_SHARED_COLLECTIVES=0
    expect_one 71 2 other_collective 'rank 1 +@barrier' 'rank 0 called MPI_Bcast with root 0 at @bcast'
    expect_one 71 2 other_operator '@other_operator +MPI_Reduce with MPI_SUM' \
        'rank 1 called MPI_Reduce with MPI_MAX and root 0 at @other_operator'
    expect_one 70 2 other_count 'gives 8 bytes .* but rank 1 gives 4' 'rank 1 +@other_count'
    expect_one 70 2 all_are_root 'root = [01], but rank [01] gave root' 'rank 0 +@all_are_root' \
        'rank 1 +@all_are_root'
    expect_one 70 2 root_is_away 'rank 0 sends 8 bytes' 'rank 1 +@root_is_away'
}

test_nonblocking_collectives_that_disagree() {
    expect_one 71 2 other_nonblocking 'for MPI_Ibarrier at @other_ibarrier' \
        'rank 0 called MPI_Ibcast with root 0 at @ibcast'
    expect_one 71 4 other_nonblocking_operator 'rank 0 .* at @iallreduce with MPI_SUM' \
        'rank [1-3] called MPI_Iallreduce with MPI_MAX at @iallreduce'
    expect_one 70 2 all_are_nonblocking_root 'rank 0 +@all_ibcast +MPI_Ibcast' 'rank 1 +@all_ibcast'
    expect_one 70 2 long_persistent_broadcast 'rank 0 sends 8 bytes' 'rank 0 +@long_init +MPI_Bcast_init'
}

test_sloppy_collectives_get_one_warning() {
    for shared in 0 1; do
        export MPI_LITE_SHARED_COLLECTIVES=$shared
        expect_one 0 3 short_broadcast 'warning: rank [12]: MPI_Bcast: rank 0 sends 16 bytes, but .* 40' \
            'rank 0 +@short_broadcast'
        expect_one 0 3 only_root_broadcasts 'warning: rank [12]: never called a collective' \
            'rank 0 +@only_root +MPI_Bcast'
    done
}

test_short_blocks_keep_their_places_in_bundles() {
    expect_one 0 9 short_alltoall 'MPI_Ialltoall: rank . sends 4 bytes, but .* 12' '@short_alltoall'
}

test_what_is_left_at_finalize() {
    run mpirun -n 2 mistakes unreceived
    expect_reports 2
    expect_report 'warning: rank 1: 2 messages from rank 0 with tag 7, of 8 bytes, were never received' \
        '1 message from rank 0 with tag 8,'
    expect_one 0 3 no_wait '2 requests were never completed' '@no_wait +MPI_Irecv began them'
    expect_one 0 3 no_finalize 'warning: rank [0-2]: exited without calling MPI_Finalize' 'scenes.h:'
}

test_strict() {
    options=--strict expect_one 72 2 no_wait 'never completed'
    expect_lines out results results
    expect_silence mpirun --strict -n 2 mistakes race
}

# STATUS MPIRUN-ARGUMENTS QUERY RESULT
expect_findings() {
    # shellcheck disable=SC2086 # several words
    expect_status "$1" mpirun --report report.json --wdir / $2
    expect_equal "$(jq --raw-output "$3 | map(tostring) | join(\" \")" report.json)" "$4"
}

test_report_file() {
    need jq
    local summary='[.failed, (.findings[] | .severity, .kind)]' wrong_tag
    wrong_tag=$(location_of wrong_tag)
    expect_findings 71 '-n 2 mistakes wrong_tag' '.findings[0].calls[0] | [.rank, .file, .line, .call, .detail]' \
        "0 ${wrong_tag/:/ } MPI_Recv from rank 1, tag 20"
    expect_findings 0 '-n 2 mistakes race' "$summary" false
    expect_findings 70 '-n 8 mistakes bad_rank' "$summary" 'true error MPI_ERR_RANK'
    expect_findings 0 '-n 2 mistakes unreceived' "$summary" 'false warning unreceived-message warning unreceived-message'
    expect_findings 139 '-n 3 mistakes null_pointer' "$summary" 'true error crash'
    expect_findings 124 '--timeout 0.1 sleep 100' "$summary" 'true error timeout'
    expect_findings 1 '-n 2 false' "$summary" 'true error exit'
    expect_findings 70 '-n 1 mistakes odd_name' '[.findings[0].message | split(" ")[7]]' \
        $'"\\\t</x>\xef\xbf\xbd\xc3\xa9'
    expect_error 2 "cannot write 'nowhere/x.json'" mpirun --report nowhere/x.json true
}

run_tests "$@"
