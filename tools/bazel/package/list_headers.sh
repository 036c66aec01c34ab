#!/usr/bin/env bash
# Usage: list_headers.sh MANIFEST FILES PUBLIC SOURCES COMPILER_FLAG...
# Writes MANIFEST: the lines of FILES, and a line for each header that is needed. Those that PUBLIC
# includes go into include/, and those that only SOURCES includes go beside the installed sources.
set -euo pipefail
export LC_ALL=C

manifest=$1 files=$2 public=$3 sources=$4
flags=("${@:5}")

# Prints "FILE<tab>clrig/PATH" for each of clrig's headers that $1 includes, directly or not.
headers_of() {
  g++ -std=c++20 -MM "${flags[@]}" "$1" | tr ' ' '\n' | grep '\.h$' |
    sed -E 's|^.*/_virtual_includes/[^/]+/(.*)|&\t\1|; t; s|.*|&\tclrig/&|' | sort -u
}

for_users=$(headers_of "$public")
for_sources=$(headers_of "$sources")
{
  cat "$files"
  sed 's|\t|\tinclude/|; s|^|644\t|' <<<"$for_users"
  comm -13 <(echo "$for_users") <(echo "$for_sources") |
    sed 's|\t|\tshare/clrig/source/|; s|^|644\t|'
} >"$manifest"
