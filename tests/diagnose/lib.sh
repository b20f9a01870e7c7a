# shellcheck shell=bash
# What the tests of reports share. They build their programs as a user would, with -g.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"
ulimit -c 0
here=$SOURCE_DIR/tests/diagnose
PATH=$BUILD_DIR/tests/diagnose:$PATH

location_of() { # NAME: of the line that is marked @NAME
    line_with "@$1 " "$here"/{mistakes.c,scenes.h}
}

# PATTERN...: each matches a line of err. In them, @NAME stands for the file and line of that mark.
expect_report() {
    local pattern
    for pattern; do
        while [[ $pattern =~ @([a-z_]+) ]]; do
            pattern=${pattern/"${BASH_REMATCH[0]}"/$(location_of "${BASH_REMATCH[1]}")}
        done
        expect_match err "$pattern"
    done
}

expect_reports() { # COUNT
    expect_equal "$(grep -c '^mpi-lite: ' err) reports" "$1 reports"
}

# STATUS RANKS SCENE PATTERN...: the job gives exactly one report. $options are mpirun's.
expect_one() {
    # shellcheck disable=SC2086 # several words
    expect_status "$1" mpirun ${options:-} -n "$2" mistakes "$3"
    expect_reports 1
    expect_report "${@:4}"
}

expect_silence() { # COMMAND...
    run "$@"
    expect_lines err
}
