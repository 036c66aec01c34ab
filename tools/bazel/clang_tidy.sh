#!/usr/bin/env bash
# Usage: clang_tidy.sh STAMP all|together|alone FILE... -- COMPILER_FLAG...
# Checks the files and the headers of the same names, and writes STAMP if they are clean.
#   all       every check, on one file
#   together  nearly every check, on the files joined, which also shows any clash of names
#   alone     what `together` would hide or get wrong, such as a missing include, on one file
set -euo pipefail

stamp=$1 mode=$2
shift 2
files=()
while [[ $1 != -- ]]; do files+=("$1") && shift; done
flags=("${@:2}")

alone_checks='clang-diagnostic-*,cppcoreguidelines-slicing,misc-unused-alias-decls'
alone_checks+=,misc-unused-using-decls,readability-duplicate-include,readability-redundant-declaration

# Prints the first of $PRECOMPILED that holds only what the file includes anyway, and so hides
# nothing. A source's own header must compile alone too.
precompiled_for() {
  local first=${1%.*}.h included pch
  [[ -f $first ]] || first=$1
  included=$(clang++-22 -M -w "${flags[@]}" "$first" 2>/dev/null | tr ' ' '\n') || return 0
  for pch in $PRECOMPILED; do
    if ! grep -qvxFf <(echo "$included") "${pch%.pch}.txt"; then echo "$pch" && return; fi
  done
}

input=${files[0]} checks=''
if [[ $mode == together ]]; then
  input=$stamp.cc checks=-${alone_checks//,/,-}
  trap 'rm -f "$input"' EXIT
  awk 'FNR == 1 { print "// FILE " FILENAME } 1' "${files[@]}" >"$input"
elif [[ $mode == alone ]]; then
  checks="-*,$alone_checks"
  pch=$(precompiled_for "$input")
  flags+=(${pch:+-include-pch "$pch"})
fi

stems=$(IFS='|' && echo "${files[*]%.*}")
if ! report=$(clang-tidy-22 --quiet --config-file=.clang-tidy "--checks=$checks" \
  --header-filter="(^|/)($stems)\.h$" "$input" -- "${flags[@]}" 2>&1); then
  # Name the files in the checkout, not the sandbox's links to them or the joined file.
  sed -E -e '/^[0-9]+ warnings? .*generated\.$/d; /^Error while processing/d' \
    -e 's|[^ ]*/_virtual_includes/[^/]+/clrig/||' <<<"${report//"$PWD/"/}" |
    awk -F : -v OFS=: -v joined="$stamp.cc" '
      FILENAME != "-" && sub("^// FILE ", "") { name = $0; start = FNR }
      FILENAME != "-" { file[FNR] = name; line[FNR] = FNR - start; next }
      $1 == joined { $1 = file[$2]; $2 = line[$2] }
      1' "$input" - >&2
  exit 1
fi
: >"$stamp"
