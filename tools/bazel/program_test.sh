#!/bin/sh
# Usage: program_test.sh CLRIG VERB WORD...
# Runs a program under clrig as a Bazel test. The shard and the filter reach it as they are.
set -u

if [ -n "${TEST_TMPDIR-}" ]; then
  export TMPDIR="$TEST_TMPDIR"
  export POCL_CACHE_DIR="${POCL_CACHE_DIR:-$TEST_TMPDIR/pocl}"
fi
# POCL runs the linker.
export PATH="${PATH:+$PATH:}/usr/bin:/bin"

if [ "$2" != run ]; then
  # No one of the many runs speaks for the test, so Bazel writes the XML. Their outputs are
  # compared, and must hold no times.
  unset XML_OUTPUT_FILE TEST_PREMATURE_EXIT_FILE
  export GTEST_PRINT_TIME=0
  exec "$@"
fi

"$@" && exit 0
status=$?
# The program does not know of findings. Without its XML, Bazel writes one from the log.
if [ -f "${XML_OUTPUT_FILE-}" ] && ! grep -Eq '<(failure|error)[ />]' "$XML_OUTPUT_FILE"; then
  rm -f "$XML_OUTPUT_FILE"
fi
exit "$status"
