#!/bin/sh
# Fuzzes the targets in test/fuzz/ whose file names hold the given words, or all of them.
# FUZZ_SECONDS is the time for each target. TEST_SEED repeats a run.
export FUZZ_SECONDS="${FUZZ_SECONDS:-120}" TEST_SEED="${TEST_SEED:-$(date +%s)}"
export NODE_OPTIONS=--max-old-space-size=512
echo "TEST_SEED=$TEST_SEED"
exec npx vitest run --maxWorkers=1 --dir test/fuzz "$@"
