#!/usr/bin/env bash
# Usage: canary_test.sh asan|tsan
# Proves that on this machine the configuration passes a clean program and fails a faulty one.
set -euo pipefail

canary=tests/sanitizers/canary

expect_report() {
  local output
  if output=$("$canary" "$1" 2>&1) || [[ $output != *"$2"* ]]; then
    printf 'the bug "%s" did not fail with "%s":\n%s\n' "$1" "$2" "$output"
    exit 1
  fi
}

"$canary" none
if [[ $1 == tsan ]]; then
  expect_report race "ThreadSanitizer: data race"
else
  expect_report heap "AddressSanitizer: heap-buffer-overflow"
  expect_report integer "runtime error: signed integer overflow"
  expect_report leak "LeakSanitizer: detected memory leaks"
fi
