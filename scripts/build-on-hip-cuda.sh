#!/usr/bin/env bash
# Builds into build/hip-cuda on HIP's own CUDA back end, which the nvidia preset takes only where the
# installed HIP and CUDA suit each other. Debian 12's HIP 5.2 suits its CUDA 11.8, from non-free. That
# CUDA (860 MB) is unpacked under build/, so that it does not shadow the machine's own.
source "$(dirname "$0")/common.sh"

cuda=$root/build/cuda-11.8

# A private list of sources, so that the machine's own needs no non-free.
download_cuda() {
  local apt=$cuda/apt
  mkdir -p "$apt/lists/partial" "$apt/sources"
  sed -E '/^Components:/s/$/ contrib non-free/' /etc/apt/sources.list.d/debian.sources \
    >"$apt/sources/debian.sources"
  local options=(-o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$apt/sources"
    -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt")
  apt-get -qq "${options[@]}" update
  (cd "$apt" && apt-get -qq "${options[@]}" download nvidia-cuda-toolkit nvidia-cuda-dev \
    libcudart11.0 libcub-dev libthrust-dev libcu++-dev)
  for package in "$apt"/*.deb; do dpkg -x "$package" "$cuda/debian"; done
  rm -r "$apt"
}

# Debian scatters CUDA over /usr. nvcc and CMake expect NVIDIA's own layout.
lay_out_cuda() {
  local usr=$cuda/debian/usr
  mkdir -p "$cuda/bin" "$cuda/nvvm/bin"
  cp -a "$usr/lib/nvidia-cuda-toolkit/bin/"{nvcc,crt} "$cuda/bin"
  cp -a "$usr/bin/"{cudafe++,fatbinary,nvlink,ptxas} "$cuda/bin"
  ln -s "$usr/lib/nvidia-cuda-toolkit/bin/cicc" "$cuda/nvvm/bin/"
  ln -s "$usr/lib/nvidia-cuda-toolkit/libdevice" "$cuda/nvvm/"
  ln -s "$usr/include" "$cuda/include"
  ln -s "$usr/lib/$(gcc -print-multiarch)" "$cuda/lib64"
  cat >"$cuda/bin/nvcc.profile" <<PROFILE
TOP = $cuda
NVVMIR_LIBRARY_DIR = $cuda/nvvm/libdevice
PATH += $cuda/nvvm/bin:$cuda/bin:
INCLUDES += "-I$cuda/include"
LIBRARIES =+ "-L$cuda/lib64"
PROFILE
}

install_platform emulator libgtest-dev g++-11 libamdhip64-dev
if [[ ! -f $cuda/bin/nvcc.profile ]]; then
  say "unpacking CUDA 11.8 into $cuda"
  [[ -d $cuda/debian ]] || download_cuda
  lay_out_cuda
fi

PATH=$cuda/bin:$PATH configure nvidia -B "$root/build/hip-cuda" -DCMAKE_CUDA_COMPILER="$cuda/bin/nvcc" \
  -DCMAKE_CUDA_HOST_COMPILER=g++-11 -DCMAKE_CXX_COMPILER=g++-11 -DBUILD_CLIENTS_BENCHMARKS=OFF
if ! grep -q '^ROCSPX_HIP_SUITS_CUDA:INTERNAL=1' "$root/build/hip-cuda/CMakeCache.txt"; then
  say "the installed HIP does not suit CUDA 11.8" && exit 1
fi
build hip-cuda
say "built; on an NVIDIA GPU, run build/hip-cuda/bin/rocspx-test"
