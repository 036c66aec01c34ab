# shellcheck shell=bash
# Finds and installs the system packages in packages.txt. Part of setup.sh.

has_program() { command -v "$1"; }
has_file() { [[ -e $1 ]]; }
has_header() { printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" | g++ -E -x c++ -; }
has_library() { [[ -e $1 && $1 == /* || $(g++ -print-file-name="$1") == /* ]]; }
has_python() { /usr/bin/python3 -c "import $1"; }

# A removed package leaves its .icd file behind, so the library that the file names must exist too.
has_driver() {
  local icd
  for icd in {/etc/OpenCL/vendors,"${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}"}/*"$1"*.icd; do
    if [[ -f $icd ]] && has_library "$(<"$icd")"; then return 0; fi
  done
  return 1
}

# Prints the version of the LLVM that the system's POCL is linked with, if there is one. Its name is
# like libLLVM-15.so.1 or libLLVM.so.19.1.
pocl_llvm_version() {
  grep -aoE 'libLLVM(-|\.so\.)[0-9]+' "$(g++ -print-file-name=libpocl.so.2)" |
    sed -n '1s/.*[^0-9]//p' || true
} 2>/dev/null

# Leaves out what follows POCL's version of LLVM for as long as that is unknown.
package_table() {
  local llvm
  llvm=$(pocl_llvm_version)
  sed "s/@LLVM@/${llvm:-&}/g; /^#/d; /@LLVM@/d" "$CLRIG_ROOT/tools/bazel/packages.txt"
}

# Prints "PACKAGE (PROBE WHAT)" for each package of the given groups that is missing.
missing_packages() {
  local group package probe what
  while read -r group package probe what; do
    if [[ " $* " == *" $group "* ]] && ! "has_$probe" "$what" </dev/null &>/dev/null; then
      echo "$package ($probe $what)"
    fi
  done < <(package_table)
}

apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -y -o DPkg::Lock::Timeout=300)
  local log=$CLRIG_SCRATCH/apt.log
  if ((EUID != 0)); then apt=(sudo "${apt[@]}"); fi
  local install=("${apt[@]}" install --no-install-recommends "$@")

  say "installing with apt: $*"
  "${install[@]}" </dev/null &>"$log" && return
  # A new machine has no package lists, and an old one's name files that are gone. One unreachable
  # source fails the update, though the packages may come from another.
  say "updating apt's package lists"
  "${apt[@]}" update </dev/null &>"$log" || true
  "${install[@]}" </dev/null &>>"$log" || tail -n 20 "$log" >&2
}

# Makes sure that the packages of the given groups are there, or exits with a list of them.
require_packages() {
  local missing tried=
  # Installing POCL may show that its clang is missing.
  while true; do
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]} > 0)) || return 0
    [[ ${missing[*]} != "$tried" ]] || break
    has_program apt-get >/dev/null || break
    ((EUID == 0)) || has_program sudo >/dev/null || break
    tried=${missing[*]}
    apt_install "${missing[@]%% *}"
  done
  die "install these Debian packages, or what stands for them on this system, and run this again:" \
    "${missing[@]/#/  }"
}

# Prints "PACKAGE VERSION" for those of the given packages that are installed.
versions_of() {
  dpkg-query --show --showformat='${db:Status-Status} ${binary:Package} ${Version}\n' "$@" \
    2>/dev/null | sed -n 's/^installed //p' || true
}

# The same for the packages that can change an output or a test's result.
package_versions() {
  local packages
  mapfile -t packages < <(package_table | awk '$3 !~ /program|file/ || $2 ~ /tidy/ { print $2 }')
  versions_of "${packages[@]}" binutils libc6-dev 'libstdc++-*-dev'
}

# Succeeds if a package that the file RECORD lists has since been upgraded or removed. A checkout
# with other packages may have written it.
packages_changed_since() {
  local packages
  [[ -s $1 ]] || return
  mapfile -t packages < <(cut -d ' ' -f 1 "$1")
  grep -qvxFf <(versions_of "${packages[@]}") "$1"
}
