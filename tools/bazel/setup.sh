# shellcheck shell=bash
# What ./clrig and the scripts in tools/ share. Source it, call `set_up GROUP...`, then `run_bazel`.
# Nothing here reads standard input, writes to standard output or changes the working directory.

CLRIG_ROOT=$(cd -P "$(dirname "${BASH_SOURCE[0]}")/../.." >/dev/null && pwd)
# shellcheck source=tools/bazel/packages.sh
source "$CLRIG_ROOT/tools/bazel/packages.sh"

say() {
  printf 'clrig: %s\n' "$1" >&2
  if (($# > 1)); then printf '%s\n' "${@:2}" >&2; fi
}

# 3 is the command's own status for "clrig itself failed".
die() {
  say "$@"
  exit 3
}

is_writable() { mkdir -p "$1" 2>/dev/null && [[ -w $1 ]]; }

# Prints a folder that lasts between runs, for users whose home cannot be written to.
private_temporary_folder() {
  local folder=${TMPDIR:-/tmp}/clrig-$EUID
  mkdir -m 700 "$folder" 2>/dev/null || true
  if [[ -L $folder || ! -d $folder || ! -O $folder ]]; then
    die "cannot write to the home folder or to $folder; set XDG_CACHE_HOME to a writable folder"
  fi
  echo "$folder"
}

CLRIG_CACHE=${XDG_CACHE_HOME:-${HOME:-/dev/null}/.cache}/clrig
if [[ $CLRIG_CACHE != /* ]] || ! is_writable "$CLRIG_CACHE"; then
  CLRIG_CACHE=$(private_temporary_folder) || exit
fi

bazel_startup_flags=()
bazel_flags=("--disk_cache=$CLRIG_CACHE/bazel")

choose_bazel_flags() {
  if ! is_writable "${HOME:-/dev/null}/.cache/bazel"; then
    bazel_startup_flags+=("--output_user_root=$CLRIG_CACHE/output")
  fi
  # Bazel 7 is the last that builds with no network, and the first that needs telling to.
  (exec_bazel --version) &>"$BAZEL_LOG" || true
  if grep -q '^bazel 7\.' "$BAZEL_LOG"; then
    bazel_flags+=(--noenable_bzlmod)
  fi
}

# Replaces the current subshell with Bazel. Its server outlives this script, and whoever reads from
# a pipe that the server inherited would wait for ever, so callers send both outputs to files.
exec_bazel() {
  local path fd
  for path in /dev/fd/*; do
    fd=${path##*/}
    if ((fd > 2)); then exec {fd}>&-; fi
  done
  cd "$CLRIG_ROOT" || exit
  if [[ $1 == --version ]]; then exec bazel --version </dev/null; fi
  exec bazel "${bazel_startup_flags[@]}" "$1" "${bazel_flags[@]}" "${@:2}" </dev/null
}

# Usage: run_bazel COMMAND ARGUMENT...
# Shows the lines of Bazel's output that match $BAZEL_SHOW (all by default) on standard error, as
# they come. The whole output stays in $BAZEL_LOG.
run_bazel() {
  local status=0
  : >"$BAZEL_LOG"
  (exec_bazel "$1" --color=no --curses=no --show_progress --show_progress_rate_limit=5 \
    --show_result=0 "${@:2}") &>>"$BAZEL_LOG" &
  bazel_pid=$!
  tail -n +1 -s 0.05 --pid="$bazel_pid" -f "$BAZEL_LOG" |
    grep -aE --line-buffered "${BAZEL_SHOW:-}" >&2 &
  wait "$bazel_pid" || status=$?
  bazel_pid=
  wait
  return "$status"
}

# Builds the targets, showing only progress, or exits with Bazel's complaints.
build_quietly() {
  if ! BAZEL_SHOW='^\[[0-9, /]+\] (Compiling|Linking)|^Another command' run_bazel build "$@"; then
    cat "$BAZEL_LOG" >&2
    die "the build failed"
  fi
}

# Prints the answer of a Bazel command such as `info` or `query`.
ask_bazel() {
  if ! (exec_bazel "$@") >"$CLRIG_SCRATCH/answer" 2>"$BAZEL_LOG"; then
    cat "$BAZEL_LOG" >&2
    die "\`bazel $1\` failed"
  fi
  cat "$CLRIG_SCRATCH/answer"
}

# Bazel's cache keys leave out the system's compiler, headers and libraries, so what was built
# before an upgrade would be taken for current. Newly added packages invalidate nothing.
drop_stale_results() {
  local output_base
  output_base=$(ask_bazel info output_base) || exit
  if packages_changed_since "$CLRIG_CACHE/packages"; then
    rm -rf "$CLRIG_CACHE/bazel"
  fi
  if packages_changed_since "$output_base/clrig-packages"; then
    say "system packages have changed; building afresh"
    ask_bazel clean --expunge >/dev/null
    mkdir -p "$output_base"
  fi
  package_versions | tee "$CLRIG_CACHE/packages" >"$output_base/clrig-packages"
}

clean_up() {
  if [[ -n ${bazel_pid:-} ]]; then kill "$bazel_pid" 2>/dev/null || true; fi
  rm -rf "$CLRIG_SCRATCH"
}

# Installs the missing packages of the given groups and gets Bazel ready. $CLRIG_SCRATCH is a
# folder that lasts until the script ends.
set_up() {
  CLRIG_SCRATCH=$(mktemp -d "$CLRIG_CACHE/run.XXXXXX") || die "cannot write to $CLRIG_CACHE"
  BAZEL_LOG=$CLRIG_SCRATCH/bazel.log
  trap clean_up EXIT
  require_packages "$@"
  choose_bazel_flags
  drop_stale_results
}
