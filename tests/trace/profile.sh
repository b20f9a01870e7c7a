#!/usr/bin/env bash
# What --profile prints.
# shellcheck source=tests/trace/lib.sh
. "$SOURCE_DIR/tests/trace/lib.sh"

expect_matrix() { # ROW...
    sed -n 's/^  by [0-9] *//p' err | tr -s ' ' >matrix
    expect_lines matrix "$@"
}

expect_one_screen() {
    (($(wc -l <err) <= 50 && $(wc -L <err) <= 80)) || fail "$(wc -l -L <err) lines and columns"
}

test_calls_are_counted_by_line() {
    ROUNDS=8 run mpirun --profile -n 3 scenes laps
    expect_lines out
    expect_match err "^  $(at lap_send) +MPI_Send +24 +2.40 kB "
    expect_match err "^  $(finalize_at) +MPI_Finalize +3 +- "
    expect_matrix '- 800 B -' '- - 800 B' '800 B - -'
}

# The late rank's sleep is the one time that has a bound.
expect_rank_1_to_be_late() {
    run mpirun --profile -n 3 scenes late_rank
    expect_match err '^     1  #[#. ]* ([3-9][0-9][0-9] ms|[0-9.]+ s) '
    expect_match err '^     0  #*\.'
    expect_match err 'Load imbalance: [0-9]+%\. Rank 1 computes'
    expect_match err "$(at late_barrier) +MPI_Barrier +3 "
    expect_match err 'No data was sent'
}

test_the_late_rank_computes_and_the_others_wait() {
    retried expect_rank_1_to_be_late
}

test_collectives_count_as_if_sent_directly() {
    for options in --profile '--profile --check'; do
        # shellcheck disable=SC2086 # several words
        run mpirun $options -n 3 scenes collectives
        expect_matrix '- 11 B 1 B' '- - 4 B' '100 B 214 B -'
    done
}

test_puts_and_gets_count_in_their_direction() {
    run mpirun --profile -n 2 scenes window
    expect_matrix '- 30 B' '40 B -'
}

test_many_ranks_fit_one_screen() {
    for ranks in 16 64 67; do
        run mpirun --profile -n $ranks scenes laps
        expect_one_screen
        expect_match err "sent: $(printf %.2f "${ranks}e-1") kB in all"
    done
    expect_match err ' 64-65 [#. ]{8} +[0-9]+%'
}

test_the_cause_of_a_failure_comes_last() {
    expect_status 71 mpirun --profile -n 2 scenes wrong_tag
    sed -n '/^mpi/s/^\([^ ]* [a-z]*\).*/\1/p' err >speakers
    expect_lines speakers 'mpirun: profile' 'mpi-lite: deadlock'
    expect_match err "$(at stuck) +MPI_Recv +1 "
}

test_a_program_without_lines_or_without_mpi() {
    cp "$(command -v scenes)" bare
    strip --strip-debug bare
    run mpirun --profile -n 2 ./bare laps
    expect_match err '^  laps\(\) +MPI_Send +2 '
    expect_match err 'Compile with -g'
    run mpirun --profile -n 2 true
    expect_lines err 'mpirun: nothing was recorded, since no rank got through MPI_Init'
}

test_only_a_ranks_first_program_is_recorded() {
    run mpirun --profile -n 1 sh -c 'scenes sends_first && env -u PMIX_NAMESPACE scenes polls'
    expect_matrix '4 B'
    expect_no_match err MPI_Iprobe
}

run_tests "$@"
