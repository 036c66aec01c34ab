#!/usr/bin/env bash
# Usage: clang_tidy.sh STAMP FILE COMPILER_FLAG...
# Checks FILE and the header of the same name, and writes STAMP if both are clean.
set -euo pipefail

stamp=$1
file=$2
shift 2

if ! report=$(clang-tidy-22 --quiet --config-file=.clang-tidy \
  --header-filter="(^|/)${file%.*}\.h$" "$file" -- "$@" 2>&1); then
  # Name the files in the checkout, not the sandbox's links to them.
  sed -E -e '/^[0-9]+ warnings? .*generated\.$/d' \
    -e 's|[^ ]*/_virtual_includes/[^/]+/clrig/||' <<<"${report//"$PWD/"/}" >&2
  exit 1
fi
: >"$stamp"
