# shellcheck shell=bash
# What the scripts share. Their own messages go to stderr, so that stdout is the program's alone.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# What test.sh and lint.sh need besides a platform's packages.
# shellcheck disable=SC2034
{
  test_packages=(libgtest-dev python3 python3-scipy locales libgraphblas-dev libopenmpi-dev openmpi-bin
    gfortran)
  lint_packages=(libgtest-dev libgraphblas-dev libopenmpi-dev clang clang-format clang-tidy
    libclang-rt-dev shellcheck python3-venv pkgconf)
}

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

# find_tool NAME PREFIX USUAL_PREFIX: prints the program's path, looking in the order that CMake does.
find_tool() { PATH=${2:+$2/bin:}$PATH:$3/bin command -v "$1"; }
find_rocm_tool() { find_tool "$1" "${ROCM_PATH:-}" /opt/rocm; }
find_cuda_tool() { find_tool "$1" "${CUDA_PATH:-}" /usr/local/cuda; }

# WSL has no /dev/kfd, and its /dev/dxg stands for any maker's GPU, so there ROCm itself is asked.
has_amd_gpu() {
  local rocminfo
  [[ -e /dev/kfd ]] && return
  rocminfo=$(find_rocm_tool rocminfo) && "$rocminfo" 2>/dev/null | grep 'Name: *gfx' >/dev/null
}

# The platform of this machine's GPU, unless ROCSPX_PLATFORM names one.
find_platform() {
  if [[ -n ${ROCSPX_PLATFORM:-} ]]; then
    echo "$ROCSPX_PLATFORM"
  elif nvidia-smi -L 2>/dev/null | grep '^GPU' >/dev/null; then
    echo nvidia
  elif has_amd_gpu; then
    echo amd
  else
    say "found no GPU, so using the emulator"
    [[ ! -e /dev/dxg ]] || say "under WSL, a Radeon needs AMD's own ROCm for WSL, with its rocminfo"
    echo emulator
  fi
}

# The distribution's hipcc is in /usr/bin, and comes without the libraries.
has_own_rocm() {
  local hipcc
  hipcc=$(find_rocm_tool hipcc) && [[ $(realpath "$hipcc") != /usr/bin/* ]]
}

# A vendor's own CUDA or ROCm is used where there is one.
install_platform() {
  local packages=(build-essential cmake ninja-build zlib1g-dev)
  case $1 in
  emulator) packages+=(libboost-context-dev) ;;
  nvidia) find_cuda_tool nvcc >/dev/null || packages+=(nvidia-cuda-toolkit) ;;
  # hipcc brings the device libraries, whose package has another name in each release.
  amd) has_own_rocm || packages+=(hipcc libamdhip64-dev librocprim-dev librocsparse-dev) ;;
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
