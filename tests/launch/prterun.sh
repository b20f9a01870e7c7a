#!/usr/bin/env bash
# Two hosts under prterun.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

runtime=prterun
need prterun
# shellcheck source=tests/launch/any-runtime.sh
. "$SOURCE_DIR/tests/launch/any-runtime.sh"
enter_cluster "$@"

run_tests "$@"
