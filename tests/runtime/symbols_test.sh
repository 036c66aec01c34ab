#!/bin/bash
# Usage: symbols_test.sh OFFENDER... -- RUNTIME...
# No RUNTIME file may define or use a global cl* symbol. The OFFENDER files do, which shows that the
# check can fail.
set -euo pipefail

offenders=()
while [[ $1 != -- ]]; do
  offenders+=("$1")
  shift
done
shift

# Members of clrig::Api are mangled, so only the C functions match.
opencl_symbols() {
  nm --portability "$@" | awk '$1 ~ /^cl[A-Z]/ { print $1 }' | sort -u
}

fail() {
  echo "$1" >&2
  exit 1
}

symbols=$(nm --portability --demangle "$@")
for expected in clrig::SystemApi::clFlush clrig::ForwardingApi::clFlush clrig::Queue::Launch; do
  [[ $symbols == *"$expected"* ]] || fail "these files lack $expected: $*"
done

found=$(opencl_symbols "${offenders[@]}")
[[ $found == clFlush ]] || fail "the check found '$found' in code that calls clFlush"

found=$(opencl_symbols "$@")
[[ -z $found ]] || fail "the runtime names these global functions: $found"
