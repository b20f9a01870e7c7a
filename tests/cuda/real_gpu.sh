#!/usr/bin/env bash
# The programs that the test driver runs, on a real GPU.
set -euo pipefail

cause=$("$BUILD_DIR/tests/cuda/probe") || {
    echo "skipped: $cause"
    exit 77
}
for program in $GPU_TESTS; do
    "$SOURCE_DIR/tests/cuda/run" --real "$BUILD_DIR/$program"
done
