# shellcheck shell=bash
# Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # The scripts that source this file use it.
readonly root

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 2
}

# Installs those of the named Debian packages that are missing. On other systems it only names them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "This system has no apt-get. Install its equivalents of these Debian packages, if missing: $*"
    return
  fi
  local package
  local -a missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  say "Installing ${missing[*]}"
  # A source that is out of reach need not be one that these packages come from.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
    "${missing[@]}" >/dev/null || die "could not install the packages ${missing[*]}"
}

# Installs the offline compiler and the validator of the SPIR-V route.
need_spirv_tools() { need_packages clang-15 llvm-spirv-15 spirv-tools; }

# Prints the conda client to use, and fails if there is none.
conda_client() {
  local client
  for client in micromamba mamba conda; do
    command -v "$client" && return
  done
  return 1
}

# Whether the drivers that come from conda-forge can be installed here.
has_conda_drivers() { [[ $(uname -m) == x86_64 ]] && conda_client >/dev/null; }
