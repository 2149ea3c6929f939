# shellcheck shell=bash
# What the scripts share. Their own messages go to stderr, so that stdout is the program's alone.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { echo "rocspx: $*" >&2; }

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

is_installed() { [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]; }

# Installs those of the Debian or Ubuntu packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "there is no apt-get here; the build needs the equivalents of: $*"
    return
  fi
  local missing=() package
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing with apt-get: ${missing[*]}"
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

has_tool() { command -v "$1" >/dev/null || [[ -x $2/bin/$1 ]]; }

# The platform of this machine's GPU, unless ROCSPX_PLATFORM names one.
find_platform() {
  if [[ -n ${ROCSPX_PLATFORM:-} ]]; then
    echo "$ROCSPX_PLATFORM"
  elif nvidia-smi -L 2>/dev/null | grep '^GPU' >/dev/null; then
    echo nvidia
  elif [[ -e /dev/kfd ]]; then
    echo amd
  else
    say "found no GPU, so using the emulator"
    echo emulator
  fi
}

# A vendor's own CUDA or ROCm is used where there is one.
install_platform() {
  local packages=(build-essential cmake ninja-build zlib1g-dev)
  case $1 in
  emulator) packages+=(libboost-context-dev) ;;
  nvidia) has_tool nvcc "${CUDA_PATH:-/usr/local/cuda}" || packages+=(nvidia-cuda-toolkit) ;;
  amd)
    [[ -x ${ROCM_PATH:-/opt/rocm}/bin/hipcc ]] ||
      packages+=(hipcc libamdhip64-dev librocprim-dev rocm-device-libs librocsparse-dev)
    ;;
  *) say "ROCSPX_PLATFORM is '$1'; use amd, nvidia or emulator" && exit 2 ;;
  esac
  install_packages "${packages[@]}" "${@:2}"
}

# configure PRESET [cmake flags]: shows CMake's output only if it fails.
configure() {
  local output
  output=$(cmake -S "$root" --preset "$@" 2>&1) || { echo "$output" >&2 && return 1; }
  sed -n 's/^-- \(rocspx: \)/\1/p' <<<"$output" >&2
}

# build PRESET [cmake --build flags]
build() { cmake --build "$root/build/$1" "${@:2}" >&2; }
