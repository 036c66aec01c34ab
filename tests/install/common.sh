# shellcheck shell=bash
# What the checks in this folder share.

# shellcheck source=tools/bazel/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../tools/bazel/setup.sh"

not_run=()

fail() {
  say "$@"
  exit 1
}

# Prints the command, and its output only if it fails. The output stays in the file `log`.
run() {
  say "$*"
  "$@" </dev/null &>log || fail "that failed:" "$(<log)"
}

# Usage: run_failing TEXT COMMAND...
# The command must fail, and say TEXT.
run_failing() {
  say "${*:2}"
  if "${@:2}" </dev/null &>log; then fail "that should have failed:" "$(<log)"; fi
  grep -qF -- "$1" log || fail "that should have said \"$1\":" "$(<log)"
}

# Prints the block of code in docs/installing.md that starts with the line "# NAME", without it.
snippet() {
  awk -v first="# $1" '/^```/ { inside = 0 } inside; $0 == first { inside = 1 }' \
    "$CLRIG_ROOT/docs/installing.md" | grep '' || fail "docs/installing.md does not show $1"
}

# Usage: conda_install NAME PURPOSE PACKAGE...
# Makes sure that $CLRIG_CACHE/conda/NAME has the packages. Without micromamba it notes that PURPOSE
# is left out, and returns 1. Two checks may ask for the same packages at once.
conda_install() {
  local folder=$CLRIG_CACHE/conda/$1
  flock 9
  if [[ -f $folder/packages && $(<"$folder/packages") == "${*:3}" ]]; then return; fi
  if ! has_program micromamba >/dev/null; then
    not_run+=("  $2")
    return 1
  fi
  rm -rf "$folder"
  run micromamba create --yes --prefix "$folder" --override-channels --channel conda-forge "${@:3}"
  echo "${*:3}" >"$folder/packages"
} 9>"$CLRIG_CACHE/conda.lock"

# Ends the check, with 77 if a part was left out.
finish() {
  if ((${#not_run[@]} > 0)); then
    say "NOT RUN, since there is no micromamba on the path to install from conda-forge:" "${not_run[@]}"
    exit 77
  fi
  say "$1"
}
