#!/usr/bin/env bash
# Two hosts under orterun.
# shellcheck source=tests/launch/lib.sh
. "$SOURCE_DIR/tests/launch/lib.sh"

runtime=orterun
need orterun
# shellcheck source=tests/launch/any-runtime.sh
. "$SOURCE_DIR/tests/launch/any-runtime.sh"
enter_cluster "$@"

run_tests "$@"
